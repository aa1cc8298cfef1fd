"""What audits hold of a session: their symptoms, and the title and report that were filled in from those."""

from django.db.models import F, Value
from django.db.models.functions import Replace

from agents.models import Agent
from agents.text import shorten
from observability.audits.actions import title_for
from observability.audits.models import Audit
from observability.privacy.quotes import Quotes


def forget_in_audits(agent: Agent, quotes: Quotes) -> None:
    """Remove quotes from an agent's audits, when erasing.

    Retention spares an audit's evidence, and the kinds of work that it names.
    """
    for audit in agent.audits.all():
        before = audit.title
        _reword(audit, quotes)
        audit.save(update_fields=["title", "report", "symptoms"])
        for cause in audit.causes.all():
            cause.symptom = quotes.out_of(cause.symptom)
            cause.save(update_fields=["symptom"])
        old, new = (Value(f"“{shorten(title, 100)}”") for title in (before, audit.title))
        agent.activity.filter(link=audit.get_absolute_url()).update(what=Replace(F("what"), old, new))


def _reword(audit: Audit, quotes: Quotes) -> None:
    symptoms = list(map(quotes.out_of, audit.symptoms))
    title, report = audit.title, audit.report
    for old, new in quotes.titles.items():
        # As the audit's title was filled in, it may have been cut in the middle of this one.
        title = title.replace(old, new) if old in title or not title.endswith("…") else title_for(symptoms)
        report = report.replace(old, new)
    audit.title = shorten(title, 200)
    audit.report = "\n".join(map(quotes.out_of, report.splitlines()))
    audit.symptoms = symptoms
