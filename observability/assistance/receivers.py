from agents.spans.assembly import BOOKKEEPING
from observability.assistance.models import Exchange

BOOKKEEPING.add(Exchange)
