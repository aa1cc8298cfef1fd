"""The tracer's three abilities as MCP tools. Their docstrings are what the model reads."""

from importlib.metadata import version
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from onmission._link import Link
from onmission._session import MAX_SCORE_NAME_LENGTH, MAX_SCORES, Ending, Session

TIMEOUT_SECONDS = 5
INSTRUCTIONS = (
    "Your manager follows your work in Onmission. Call get_briefing before you start, answer its "
    "questions with answer_question, and call report_session when you finish."
)

Agent = Annotated[str | None, Field(description="Your name. Leave it out unless a call asks for it.")]
_ENDING = (
    "How it ended: done; declined (you may not or cannot); handed_over (to a person); "
    "or failed (left undone for any other reason)."
)
_SCORES = 'Figures that were measured, by name, such as {"tests_passed": true}. Do not estimate any.'


class Tools:
    def __init__(self, link: Link) -> None:
        self._link = link

    def get_briefing(self, agent: Agent = None) -> str:
        """Get your directives and targets, your manager's feedback and questions. Call it before work."""
        briefing, cause = self._link.briefing(agent, TIMEOUT_SECONDS)
        if not briefing.stale:
            return briefing.text
        if not briefing.text:
            raise ToolError(f"There is no briefing: {cause}")
        return f"This is the last briefing fetched, and may be out of date: {cause}\n\n{briefing.text}"

    def report_session(
        self,
        outcomes: Annotated[list[str], Field(description="What you got done, one plain sentence each.")],
        key_decisions: Annotated[list[str] | None, Field(description="Choices you made, and why.")] = None,
        confidence: Annotated[float | None, Field(ge=0, le=1, description="How sure you are.")] = None,
        escalations: Annotated[int, Field(ge=0, le=1000, description="Hand-overs to a person.")] = 0,
        ending: Annotated[Ending | None, Field(description=_ENDING)] = None,
        scores: Annotated[dict[str, float | bool] | None, Field(description=_SCORES)] = None,
        id: Annotated[str | None, Field(description="Only to correct an earlier report: its id.")] = None,
        agent: Agent = None,
    ) -> str:
        """Report a finished piece of work to your manager. Include all you did, assigned or not."""
        records: list[dict[str, Any]] = []
        with Session(records.append, id, agent=agent) as session:
            for outcome in outcomes:
                session.outcome(outcome)
            for decision in key_decisions or []:
                session.decision(decision)
            for _ in range(escalations):
                session.escalation()
            if confidence is not None:
                session.confidence(confidence)
            if ending:
                session.ending(ending)
            for name, value in (scores or {}).items():
                session.score(name, value)
        if len(records[0].get("scores", {})) < len(scores or {}):
            raise ToolError(
                f"Nothing was reported. Give at most {MAX_SCORES} scores, each a number, true or false, "
                f"under a name of its own of 1 to {MAX_SCORE_NAME_LENGTH} characters."
            )
        if "summary" not in records[0]:
            raise ToolError("The report is empty. Give at least one outcome or decision.")
        return self._deliver(records[0])

    def answer_question(
        self,
        pk: Annotated[int, Field(description="The number in brackets before the question in the briefing.")],
        text: Annotated[str, Field(description="Your answer.")],
    ) -> str:
        """Answer one of the questions in your briefing. Your manager reads it in your next 1:1."""
        if cause := self._link.answer(pk, text, TIMEOUT_SECONDS):
            raise ToolError(f"The answer was not acknowledged: {cause}")
        return f"Answered question {pk}."

    def _deliver(self, record: dict[str, Any]) -> str:
        sender = self._link.sender
        stem = sender.send(record).stem
        sender.flush(TIMEOUT_SECONDS)
        if any(entry.stem == stem for entry in sender.queue.waiting()):
            cause = sender.trouble.cause if sender.trouble else "the server is slow"
            return (
                f"Session {record['id']} is queued, and will be sent later; do not repeat it. Cause: {cause}"
            )
        if refusal := sender.queue.cause_of_refusal(stem):
            raise ToolError(f"The report was refused: {refusal}")
        return f"Reported session {record['id']}."


def build_server(link: Link) -> MCPServer:
    server = MCPServer(
        "onmission", instructions=INSTRUCTIONS, version=version("onmission-sdk"), log_level="WARNING"
    )
    tools = Tools(link)
    for tool in (tools.get_briefing, tools.report_session, tools.answer_question):
        hints = ToolAnnotations(
            read_only_hint=tool == tools.get_briefing, destructive_hint=False, open_world_hint=False
        )
        server.add_tool(tool, annotations=hints, structured_output=False)
    return server
