"""From rows to what the judges themselves work with."""

from agents.models import Session
from agents.redaction.sessions import redacted
from agents.storage import transcript_of
from directives.history import DirectiveHistory
from observability.judges import kinds
from observability.judges.kinds.regex import read_rules
from observability.judges.models import Judge
from observability.llm import default_model, provider_for


def reader_of(judge: Judge) -> kinds.Judge:
    rules = read_rules(judge.rules) if judge.rules else []
    return kinds.judge_named(judge.kind, rules=rules, question=judge.question, flag_on=judge.flag_on)


def model_of(judge: Judge) -> str:
    return (judge.model or default_model()) if judge.uses_model else ""


def goes_by_batch(judge: Judge) -> bool:
    return judge.by_batch and provider_for(model_of(judge)).supports_batches


def wording_of(judge: Judge) -> str:
    return f"{reader_of(judge).prompt_version} {judge.flag_on}"


def case_of(session: Session, only_message: int | None = None) -> kinds.Case:
    # Again, since more may be redacted now than when it was stored.
    history = DirectiveHistory(session.agent_id)
    transcript = redacted(transcript_of(session), history.redactor)
    purpose = history.redactor.text(session.agent.purpose)
    return kinds.Case(transcript, purpose, history.in_force(session.started_at), only_message=only_message)
