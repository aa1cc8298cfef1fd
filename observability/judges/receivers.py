"""What judges do when sessions change, and what they add to reports."""

from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.models import F
from django.db.models.signals import post_migrate
from django.dispatch import receiver

from agents.actions import lock_agents
from agents.models import Agent, Session
from agents.signals import agents_being_merged, session_being_replaced
from agents.spans.assembly import session_being_absorbed
from directives.models import Directive
from observability.judges.actions import add_built_in_judges, start_again
from observability.judges.judgements import add_to_rules, drop_unfinished
from observability.judges.models import Judge, Judgement, Verdict, Watch
from observability.scoring.models import RuleUse
from observability.scoring.signals import reports_made, rule_judges_wanted


@receiver(post_migrate)
def _add_built_in_judges(app_config: AppConfig, **_: Any) -> None:
    """Create the built-in judges. No migration does, since a database that is flushed needs them again."""
    if app_config.label == "judges" and Judge._meta.db_table in connection.introspection.table_names():
        add_built_in_judges()


@receiver(session_being_replaced)
def _let_go_of_old_version(session: Session, **_: Any) -> None:
    """Drop the verdicts on a session that is being replaced.

    Judges that are still on will read the new text.
    """
    session.rule_uses.filter(by=RuleUse.By.JUDGE).delete()
    judgements = Judgement.objects.filter(session=session)
    still_on = Watch.objects.filter(watched=session.agent_id).values("judge")
    judgements.exclude(judge__in=still_on).delete()
    for judgement in judgements:
        judgement.verdicts.all().delete()
        judgement.calls.clear()
    judgements.update(fresh=True)
    start_again(judgements)


@receiver(session_being_absorbed)
def _leave_judgements_behind(session: Session, **_: Any) -> None:
    """Drop an absorbed session's judgements, which may be of another agent's session.

    The session that absorbs it is judged as its own agent's are.
    """
    session.judgements.all().delete()


@receiver(agents_being_merged)
def _leave_judges_behind(source: Agent, target: Agent, **_: Any) -> None:
    """Before a merge: only the judges that are on for `target` go on with the sessions of `source`."""
    lock_agents([source.pk, target.pk])
    still_on = Watch.objects.filter(watched=target.pk).values("judge")
    drop_unfinished(Judgement.objects.filter(session__agent=source).exclude(judge__in=still_on))


@receiver(reports_made)
def _add_verdicts(reports: dict[int, dict[str, Any]], **_: Any) -> None:
    verdicts = Verdict.objects.filter(judgement__session__in=reports).order_by("judgement__judge", "pk")
    for session_pk, record in verdicts.values_list("judgement__session", "record"):
        reports[session_pk]["verdicts"].append(record)
    add_to_rules(reports)


@receiver(rule_judges_wanted)
def _name_judges(rules: list[Directive], judges: dict[int, int], **_: Any) -> None:
    switched_on = Judge.objects.filter(rule__in=rules, watches__watched=F("rule__agent"))
    judges.update(switched_on.values_list("rule", "pk"))
