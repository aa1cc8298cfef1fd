"""`onmission check --assist`: what it says before and after it asks a model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from agents.text import counted, shorten
from directives.rules.plain_words import in_words
from observability.assistance.files import FileAssistant
from observability.cli.judging import cost_in_words
from observability.cli.terminal import CAUSES_SHOWN, refuse, say
from observability.data_folder import data_folder
from observability.llm import Answer, Prompt, Provider, ask_all, expected_usage
from observability.llm.costs import total_cost


@contextmanager
def assistant_on(provider: Provider) -> Iterator[FileAssistant]:
    if provider.problem:
        refuse(f"--assist: {provider.problem}")

    def ask(prompts: Sequence[Prompt]) -> dict[Prompt, Answer]:
        usage = expected_usage(provider.model, prompts)
        cost = cost_in_words(usage.cost_usd)
        if not provider.outage.error:
            say(f"Asking {counted(len(prompts), 'question')}: about {usage.tokens:,} tokens, {cost}.")
        return ask_all(provider, prompts)

    say(f"Directives, tools, examples of work and the sessions in doubt go to {provider.model}, redacted.")
    assistant = FileAssistant(provider.model, ask, data_folder() / "assistance")
    yield assistant
    for command, said in assistant.taken.items():
        form = "".join(piece for piece, _ in in_words(said.rule)) if said.rule else ""
        read = "a target, which only the server measures" if said.kind == "target" else "a rule"
        say(f"The model read “{shorten(command, 120)}” as {read}{f': {form}' if form else ''}.")
    paid = assistant.paid
    tokens = sum((one.input_tokens or 0) + (one.output_tokens or 0) for one in paid)
    say(
        f"Assistance took {counted(len(paid), 'call')} and {tokens:,} tokens,"
        f" {cost_in_words(total_cost(paid))}, and used"
        f" {counted(assistant.reused, 'earlier reply', 'earlier replies')}."
    )
    for cause, count in assistant.failures.most_common(CAUSES_SHOWN):
        say(f"The local answer stands × {count:,}: {cause}")
