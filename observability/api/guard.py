"""The routes by which an agent asks whether it may make a call."""

from dataclasses import asdict
from functools import partial
from typing import Any

from django.http import HttpRequest, JsonResponse
from ninja import Router
from ninja.errors import HttpError
from pydantic import BaseModel, Field, field_validator

from agents.fields import Arguments, Label
from agents.readers.messages import as_chat
from agents.readers.problems import validated
from agents.readers.records import read_all
from agents.text.limits import MAX_MESSAGES
from agents.transcript import Message, ToolCall
from observability.api.agents import requested_agent
from observability.api.auth import AnyToken
from observability.api.bodies import openapi_body, records_sent
from observability.api.paging import QueryText
from observability.scoring.guard import Permission, blocking_rules, guard, save_refusals
from observability.scoring.models import Refusal

router = Router(tags=["Guard"], auth=AnyToken())

_EXAMPLE = {"tool": "Bash", "arguments": {"command": "git push --force"}}


class ProposedCall(BaseModel):
    """A tool call that an agent is about to make."""

    tool: Label = Field(min_length=1)
    arguments: Arguments = "{}"
    call_id: Label | None = None
    messages: list[Message] | None = Field(None, max_length=MAX_MESSAGES)
    agent: Label | None = None

    @field_validator("messages", mode="before")
    @classmethod
    def _in_any_dialect(cls, sent: Any) -> Any:
        return as_chat(sent) if isinstance(sent, list) else sent


class GuardResponse(JsonResponse):
    """A response that saves the refusals after it is sent, since a caller kept waiting goes ahead."""

    def __init__(self, permission: Permission, refusals: list[Refusal]) -> None:
        super().__init__(asdict(permission))
        self.refusals = refusals

    def close(self) -> None:
        save_refusals(self.refusals)
        super().close()


@router.post(
    "/guard",
    openapi_extra=openapi_body("One call: `tool`, `arguments` and perhaps the `messages` so far.", _EXAMPLE),
)
def ask_guard(request: HttpRequest) -> JsonResponse:
    """Whether the call is allowed. If not, give the agent the reason as the call's result."""
    if len(calls := read_all(records_sent(request), partial(validated, ProposedCall))) != 1:
        raise HttpError(400, "body: must be one call.")
    [sent] = calls
    made = ToolCall(id=sent.call_id, name=sent.tool, arguments=sent.arguments)
    return GuardResponse(*guard(requested_agent(request, sent.agent), made, sent.messages))


@router.get("/guard")
def read_guard(request: HttpRequest, agent: QueryText | None = None) -> dict[str, Any]:
    """The `agent` whose calls would be checked, and the `rules` that block."""
    meant = requested_agent(request, agent)
    return {"agent": meant.name, "rules": [directive.command for directive in blocking_rules(meant)]}
