"""An agent's tools as rows, and a manager's word on what each does."""

from collections.abc import Collection, Mapping

from django.db import transaction

from agents.actions import lock_agents, rescore
from agents.models import Session, Tool
from agents.tools import MAX_NAME_LENGTH, Declaration, Toolbox, ToolRole, behaviour_of
from observability.accounts.activity import Author, Topic, log_activity, quoted
from observability.scoring.models import ToolUse

ROLES = {
    ToolRole.READS: "Only reads",
    ToolRole.CHANGES: "Changes something",
    ToolRole.GENERAL: "General purpose",
    ToolRole.HOUSEKEEPING: "Housekeeping",
    ToolRole.HANDS_OVER: "Hands over to a person",
}


def toolbox_of(agent_pk: int) -> Toolbox:
    rows = Tool.objects.filter(agent=agent_pk)
    return Toolbox(
        {row.name: row.declaration for row in rows if row.declaration != Declaration()},
        {row.name: ToolRole(row.role) for row in rows if row.role},
        {row.name: ToolRole(row.role_by_model) for row in rows if row.role_by_model},
    )


def store_tools(agent_pk: int, toolbox: Toolbox, used: Mapping[int, Collection[str]]) -> None:
    """Store tools and their uses.

    A new definition has earlier sessions rescored. `used` has the names that each session called.
    """
    uses = {(pk, name[:MAX_NAME_LENGTH]) for pk, names in used.items() for name in names}
    rows = {row.name: row for row in Tool.objects.filter(agent=agent_pk)}
    for name in sorted({name for _, name in uses} | toolbox.declared.keys()):
        row, declared = (
            rows.setdefault(name, Tool(agent_id=agent_pk, name=name)),
            toolbox.declaration_of(name),
        )
        if (
            row.pk
            and not row.role
            and behaviour_of(name, row.declaration).role != behaviour_of(name, declared).role
        ):
            rescore(Session.objects.filter(tool_uses__tool=row).exclude(pk__in=used))
        if not row.pk or row.declaration != declared:
            row.description, row.read_only = declared
            row.save()
    ToolUse.objects.filter(session__in=used).delete()
    ToolUse.objects.bulk_create(ToolUse(session_id=pk, tool=rows[name]) for pk, name in uses)


@transaction.atomic
def set_role(tool: Tool, role: str, *, by: Author) -> None:
    """Set a tool's role, and rescore the sessions that called it. Blank goes back to our own reading."""
    lock_agents([tool.agent_id])
    if (
        not Tool.objects.filter(pk=tool.pk)
        .exclude(role=role)
        .update(role=role, ruled_by=str(by) if role else "")
    ):
        return
    # One that is with a worker now has no rows yet, and may have been read without this.
    rescore(Session.objects.filter(agent=tool.agent_id, state=Session.State.WAITING))
    rescore(Session.objects.filter(tool_uses__tool=tool))
    said = ROLES[ToolRole(role)].lower() if role else "as Onmission reads it"
    log_activity(
        by, f"marked the tool {quoted(tool)} of {tool.agent}: {said}", Topic.AGENTS, agent=tool.agent
    )
