"""The measures of an agent's results: their names, their figures in words, and the sessions behind them."""

from directives.targets import SCORE

ENDING_LABELS = {"done": "Done", "declined": "Declined", "handed_over": "Handed over", "failed": "Failed"}
LABELS = {
    "done": "Sessions done",
    "declined": "Sessions declined",
    "handed_over": "Handovers",
    "failed": "Failed sessions",
    "pushback": "Pushback",
    "on_mission": "Work on mission",
    "cost": "Cost a session",
}
BROKEN = "broken:"


def percent(share: float | None) -> str:
    """Format a share as a percentage, which is 0% or 100% only when it is exactly that."""
    if share is None:
        return "–"
    rounded = round(share * 100)
    return f"{min(max(rounded, 1), 99) if 0 < share < 1 else rounded}%"


def dollars(amount: float | None) -> str:
    if amount is None:
        return "–"
    return "under $0.01" if 0 < amount < 0.01 else f"${amount:,.2f}"


def label_of(measure: str) -> str:
    return LABELS.get(measure) or f"Score “{measure.removeprefix(SCORE)}”"


def figure(measure: str, value: float | None, *, is_share: bool) -> str:
    if value is None or is_share:
        return percent(value)
    if measure == "cost":
        return f"${value:#.2g}" if 0.0001 <= value < 0.1 else dollars(value)
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def filters_for(measure: str) -> dict[str, str]:
    """The query parameters of the session list that shows this measure."""
    if measure in ENDING_LABELS:
        return {"ending": measure}
    if measure.startswith(SCORE):
        return {"score": measure.removeprefix(SCORE)}
    if measure.startswith(BROKEN):
        return {"about": measure}
    return {"pushback": "yes"} if measure == "pushback" else {}
