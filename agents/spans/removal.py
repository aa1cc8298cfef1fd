"""Removing the spans from which sessions were made."""

from collections.abc import Collection

from agents.actions import folded
from agents.models import Agent
from agents.readers.otlp.conversations import conversations_in
from agents.spans.bundles import lock_bundles, lock_links, pack
from agents.spans.drafts import steps_of
from agents.spans.models import Bundle, Origin


def remove_spans_of(session_pks: Collection[int]) -> None:
    """Remove these sessions' spans. Call it in a transaction, before locking any agent, as assembly does."""
    origins = Origin.objects.filter(session__in=session_pks)
    if not origins.exists():
        return
    lock_links()
    bundles = lock_bundles(set(origins.values_list("bundle", flat=True)))
    others = Origin.objects.filter(bundle__in=bundles).exclude(session__in=session_pks)
    shared = set(others.values_list("bundle", flat=True))
    for pk in shared:
        blank_spans(bundles[pk], set(origins.filter(bundle=pk).values_list("anchor", flat=True)))
    origins.delete()
    Bundle.objects.filter(pk__in=bundles.keys() - shared).delete()


def remove_unassembled_spans(agent: Agent) -> None:
    """Remove an agent's spans that made no session, and lock its other bundles first, as assembly does."""
    lock_links()
    own = {folded(name) for name in agent.aliases.values_list("name", flat=True)}
    names = [
        one for one in Bundle.objects.values_list("agent_name", flat=True).distinct() if folded(one) in own
    ]
    bundles = Bundle.objects.filter(agent_name__in=names)
    lock_bundles(bundles.values_list("pk", flat=True))
    bundles.filter(origins=None).delete()


def blank_spans(bundle: Bundle, anchors: set[str]) -> None:
    """Blank the spans of sessions with these anchors. Others stay, or a late span would leave a fragment."""
    steps = steps_of(bundle)
    going = set()
    for conversation in conversations_in(steps, bundle.owner.name if bundle.owner else ""):
        keys = {key for node in conversation.nodes for key in node.step.keys}
        if any("".join(key) in anchors for key in keys):
            going |= keys
    # An event that joined nothing can lie outside every conversation, so it goes by its session's id.
    ids = {step.session for step in steps if step.key in going} - {""}
    going |= {step.key for step in steps if step.event and step.kind == "other" and step.session in ids}
    for step in steps:
        if step.key in going:  # Its place in the tree stays, since the others' spans may hang from it.
            step.empty()
    bundle.packets.all().delete()
    bundle.packets.create(steps=pack(steps))
