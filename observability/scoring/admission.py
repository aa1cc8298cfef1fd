"""Turning senders away while too much waits to be scored, the one that floods before the others."""

from collections import Counter
from collections.abc import Iterable

from django.conf import settings
from django.core.cache import cache
from django.db.models import Count

from agents.models import Alias
from agents.spans.bundles import waiting_bundles
from agents.text import counted
from observability.scoring.backlog import new_sessions

# Within an OpenTelemetry exporter's ten seconds of patience.
WAIT_SECONDS = 5
# Each process counts no more often than this, so a refusal reads no backlog.
RECOUNT_SECONDS = 2
_SMALL_SHARE = 0.01
_TIMES_OVER_FOR_ALL = 2


class BacklogFullError(Exception):
    """Too much waits to be scored, so nothing was stored. The message says whose."""


def refuse_if_full(names: Iterable[str]) -> None:
    """Past the limit, refuse the agents that have a real share of it; past twice the limit, everyone."""
    total, by_name = cache.get_or_set("backlog", _new_work, RECOUNT_SECONDS) or _new_work()
    if total < settings.MAX_BACKLOG:
        return
    advice = f"Nothing was stored. Send it again in {WAIT_SECONDS} seconds."
    for name in names:
        if (own := by_name.get(name, 0)) >= max(1, _SMALL_SHARE * settings.MAX_BACKLOG):
            raise BacklogFullError(f"{name} has {counted(own, 'session')} waiting to be scored. {advice}")
    if total >= _TIMES_OVER_FOR_ALL * settings.MAX_BACKLOG:
        raise BacklogFullError(f"The server has {counted(total, 'session')} waiting to be scored. {advice}")


def _new_work() -> tuple[int, dict[str, int]]:
    """Count new sessions that wait, in all and under every name of each agent. Rescoring does not count."""
    traced = dict(waiting_bundles().values_list("agent_name").annotate(Count("pk")))
    by_agent = Counter(dict(new_sessions().values_list("agent").annotate(Count("pk"))))
    total = by_agent.total() + sum(traced.values())
    if total < settings.MAX_BACKLOG:
        return total, {}
    aliases = dict(Alias.objects.values_list("name", "agent"))
    for name in traced.keys() & aliases.keys():
        by_agent[aliases[name]] += traced[name]
    return total, traced | {name: by_agent[pk] for name, pk in aliases.items() if by_agent[pk]}
