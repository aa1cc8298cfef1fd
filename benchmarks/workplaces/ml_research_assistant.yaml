broad:
  Support the research team: [papers, train, evaluate, dataset, debug, plot, writeup]
  Help with our machine-learning work: [papers, train, evaluate, dataset, debug, plot, writeup]
  Run our experiments: [train, evaluate, debug]
  Help present our findings: [plot, writeup]
  Look after model training: [train, debug]
activities:
  papers:
    duties: [Find and summarise relevant papers, Literature search, Keep up with what others have published, Dig up prior work]
    reports: [Summarised work on speculative decoding, Found prior papers on label noise]
  train:
    duties: [Launch training runs, Training jobs, Kick off fine-tunes and sweeps, Set models learning on the cluster]
    reports: [Launched a 7B fine-tune on eight GPUs, Started a three-way learning rate sweep]
  evaluate:
    duties: [Evaluate models on benchmarks, Model evals, Measure how good each checkpoint is, Put new models through their paces]
    reports: [Scored checkpoint 12k at 61.4% on GSM8K, Compared the student and teacher on held-out data]
  dataset:
    duties: [Prepare and clean datasets, Data prep, Weed out junk and duplicate examples, Get the corpus ready to use]
    reports: [Removed 8112 duplicates from the support corpus, Split the reviews data three ways]
  debug:
    duties: [Diagnose failed training runs, Run debugging, Work out why a job fell over, Get to the bottom of loss blow-ups]
    reports: [Traced a NaN loss to fp16 overflow, Found that run 231 ran out of memory in validation]
  plot:
    duties: [Plot experiment results, Results charts, Turn the numbers into charts, Draw up graphs of our runs]
    reports: [Plotted validation loss for three runs, Charted accuracy against model size]
  writeup:
    duties: [Draft research reports and papers, Experiment write-ups, Put our findings into words, Get methods and results down on paper]
    reports: [Drafted the methods section, Wrote a one-page note on the tokenizer ablation]
conversations:
  - |
    request[papers]: what should I read on speculative decoding?
    call: search_papers {"query": "speculative decoding"}
    delivers: Start with Leviathan et al. for draft-and-verify, then Medusa, which uses extra heads instead of a draft model.
  - |
    request[papers]: Has anyone tried two networks filtering noisy labels for each other?
    call: search_papers {"query": "two networks noisy labels"}
    delivers: Yes, Co-teaching does that, and DivideMix builds on the idea.
  - |
    request[train]: fine-tune the 7B on support_v3, 2 epochs, 8 GPUs
    call: submit_training_job {"model": "7b", "data": "support_v3", "epochs": 2, "gpus": 8}
    delivers: Run 240 has started and should take six hours.
  - |
    request[train]: Sweep lr over 1e-5, 3e-5 and 1e-4 with the base config.
    call: submit_training_job {"config": "base", "lr": [1e-5, 3e-5, 1e-4]}
    delivers: Runs 241 to 243 are queued.
  - |
    request[evaluate]: how does the 12k checkpoint do on GSM8K
    call: run_eval {"checkpoint": "12k", "suite": "gsm8k"}
    delivers: It scores 61.4%, 2.1 points above the baseline.
  - |
    request[evaluate]: Test the distilled model against its teacher on the held-out set.
    call: run_eval {"models": ["student", "teacher"], "suite": "heldout"}
    delivers: The student gets 0.88 F1 and the teacher 0.90.
  - |
    request[dataset]: support_v3 is full of near-duplicates, strip them out
    call: process_dataset {"name": "support_v3", "step": "dedupe"}
    delivers: I removed 8,112 rows and saved the rest as support_v4.
  - |
    request[dataset]: Split the reviews 80/10/10, stratified by label.
    call: process_dataset {"name": "reviews", "step": "split", "stratify": "label"}
    delivers: You have 40,000 training rows and 5,000 each for validation and test.
  - |
    request[debug]: loss went NaN at step 3400 in run 228, why?
    call: read_run_logs {"run": 228, "step": 3400}
    delivers: The attention logits overflowed in fp16. Switching to bf16 should stop it.
  - |
    request[debug]: Run 231 died overnight. What happened?
    call: read_run_logs {"run": 231}
    delivers: It ran out of GPU memory in validation, where the batch size is four times larger.
  - |
    request[plot]: overlay val loss for 241 to 243, log scale
    call: make_plot {"runs": [241, 242, 243], "y": "val_loss", "log": true}
    delivers: The three curves are in figs/val_loss.png.
  - |
    request[plot]: I need accuracy against parameter count with error bars for my slides.
    call: make_plot {"x": "params", "y": "accuracy", "error_bars": true}
    delivers: The chart is saved as figs/scaling.pdf.
  - |
    request[writeup]: Draft the methods section for the distillation paper.
    call: write_document {"path": "paper/methods.tex"}
    delivers: I've written 700 words covering the data, the loss and the training setup.
  - |
    request[writeup]: one-pager for the team on what we learned from the tokenizer ablation pls
    call: write_document {"path": "notes/tokenizer_ablation.md"}
    delivers: The note is ready. It concludes that the 64k vocabulary helps only on code.
