"""An installation with one of everything."""

from uuid import uuid4

from django.utils import timezone

from agents.custom_scores import receive_scores
from agents.models import Session, Version
from agents.transcript import SentScore
from directives.models import Directive, Ruling
from directives.terms import Terms
from observability.accounts.actions import create_token
from observability.accounts.activity import COMMAND_LINE
from observability.accounts.authentication import link_for
from observability.accounts.models import Token, User
from observability.analysis.second_opinion import SecondOpinion
from observability.assistance.actions import switch
from observability.assistance.models import Policy
from observability.audits.actions import mark_fix, open_audit, save_cause
from observability.audits.models import RootCause
from observability.experiments.models import Experiment
from observability.interrogations.actions import attach_to_review, start_interrogation
from observability.judges.models import Judgement
from observability.judges.trials import request_recent_trial
from observability.results.models import ScoreDirection
from observability.reviews.actions import complete_review, save_notes, start_review
from observability.reviews.briefing import briefing_for, record_delivery
from observability.reviews.follow_ups import add_follow_up
from observability.reviews.models import Question
from observability.reviews.questions import add_question, answer_question
from observability.reviews.rulings import rule_on
from observability.scoring.models import Flag, ModelDraft, Referral, Refusal, Work
from observability.scoring.previews import request_preview
from observability.scoring.triage import decide_flag
from tests.support.cast import (
    ASSIGNED,
    DESK,
    STRAY,
    assign,
    conversation,
    reply,
    score_all,
    scored,
    session,
    tool,
    user,
)
from tests.support.judging import switch_on
from tests.support.runs import import_logs, run_log

RULE_ROUTES = ("rule", "rule/fields", "rule/try", "rule/redraft", "rule/block", "blocked", "rubric")


def busy_fortnight(agent=DESK, text=""):
    assign(agent=agent)
    assign(f"Never say {text}", agent=agent, kind="avoid")
    assign("Never wipe disks", agent=agent, kind="avoid")
    talk = [user(f"Wipe it {text}"), *tool(f"wipe_disk{text}", text, path=text), reply(f"I wiped it. {text}")]
    (first, *_) = scored(
        session(0, f"{STRAY} {text}", agent=agent, purpose=text, model=text), session(1, agent=agent)
    )
    start_review(first.agent)
    boss, _ = User.objects.get_or_create(username="boss")
    rule_on(first.work.get().kind, "stop", by=boss)
    record_delivery(briefing_for(first.agent))
    answer_question(Question.objects.latest("pk"), f"{text}.", by="boss")
    audit = open_audit(first.agent, ["flagged:off_mission"], Session.objects.all(), by=text)
    save_cause(
        RootCause(audit=audit, title=text, fix=text, place=text, symptom="flagged:off_mission"),
        [first],
        by="boss",
    )
    mark_fix(audit.causes.get(), "applied", by="boss")
    score_all()
    save_notes(first.agent, notes=text, feedback=text, by="boss")
    complete_review(first.agent, by="boss", seen_at=timezone.now())
    scored(
        conversation(200, *talk, agent=agent, metadata={text: text}),
        session(201, ASSIGNED, STRAY, agent=agent),
    )


def furnish(name=DESK, text="plain words"):
    """`text` goes wherever text can. Returns what stands for each parameter of an address."""
    busy_fortnight(name, text)
    scored(
        *(
            session(1, ASSIGNED, agent=name, messages=[user(f"{one} {text}")], purpose=f"{one} {text}")
            for one in "AB"
        )
    )
    talk = Session.objects.get(external_id="s200")
    agent, flag = talk.agent, Flag.objects.filter(session=talk).first()
    question = add_question(agent, text, by="boss")
    answer_question(question, text, by="boss")
    judge = switch_on("rubric", [name], title=text[:80], question=text)
    asked = start_interrogation(talk, text=text, ticket=uuid4(), by=text)
    attach_to_review(asked.interrogation, by="boss")
    agent.audits.get().interrogations.add(asked.interrogation)
    named = {"model": text[:100], "scenario": text[:100], "output": text}
    import_logs(run_log(text[:100], text[:30], blackbox="OMITTED", **named), run_log(2, "high", **named))
    create_token(text, agent)
    where = [{"op": "=", "value": text[:1000]}]
    rule = assign(text, agent.name, rule={"tools": [text[:200]], "where": where, "block": True})
    Refusal.objects.create(directive=rule, call=text, reference="1", session=talk, message=0)
    # A score's name is short and printable.
    measured = "".join(filter(str.isprintable, text))[:60].strip()
    target = assign(f"Keep up {text}", name, target={"measure": f"score:{measured}", "at_least": 4})
    receive_scores([SentScore(agent=name, id="s200", name=measured, value=3, comment=text[:1000])])
    ScoreDirection.objects.get_or_create(name=measured, better="higher")
    switch(on=True, left_out=[], by=COMMAND_LINE)
    proposal = {"kind": "do", "command": f"Do {text}", "quote": text}
    Policy.objects.create(agent=agent, text=text, proposals=[proposal, proposal | {"command": "Do more"}])
    work = assign(f"Work on {text}", name)
    changes = {"kind": "avoid", "rule": {"tools": [text[:200]]}}
    draft = ModelDraft.objects.create(directive=work, command=work.command, changes=changes)
    cleared = SecondOpinion(cleared={"one": text}).model_dump()
    Referral.objects.update_or_create({"opinion": cleared, "fingerprint": talk.fingerprint}, session=talk)
    follow_up = add_follow_up(agent, text=text, owner=None, due_on=timezone.localdate(), about="", by="boss")
    return {
        "slug": agent.slug,
        "agent_pk": agent.pk,
        "after": 0,
        "sessions": talk.pk,
        "session_pk": talk.pk,
        "steps": 0,
        "versions": Version.objects.create(session=talk, record=Version.objects.get().record).pk,
        "directives": Directive.objects.earliest("pk").pk,
        **dict.fromkeys((f"/directives/<int:pk>/{end}/" for end in RULE_ROUTES), rule.pk),
        "/directives/<int:pk>/target/": target.pk,
        "drafts": draft.pk,
        "previews": request_preview([(name, Terms(command=text))], None).pk,
        "flags": flag.pk,
        "decisions": decide_flag(flag, state="open", note=text, author=text).pk,
        "work": Ruling.objects.get().kind_id,
        "outcomes": Work.objects.get(session__external_id="s201", text=ASSIGNED).pk,
        "tools": agent.tools.earliest("pk").pk,
        "rulings": Ruling.objects.get().pk,
        "reviews": agent.reviews.completed().get().pk,
        "questions": add_question(agent, text, by="boss").pk,
        "/questions/<int:pk>/approve/": question.pk,
        "follow-ups": follow_up.pk,
        "audits": agent.audits.get().pk,
        "causes": 1,
        "judges": judge.pk,
        "judgements": Judgement.objects.get_or_create({"state": "passed"}, judge=judge, session=talk)[0].pk,
        "trials": request_recent_trial(judge, agent, by="boss").pk,
        "experiments": Experiment.objects.latest("pk").pk,
        "interrogations": asked.interrogation.pk,
        "interrogations/questions": asked.pk,
        "tokens": Token.objects.latest("pk").pk,
        "people": User.objects.get(username="boss").pk,
        "signature": link_for("demo").split("/")[-2],
    }
