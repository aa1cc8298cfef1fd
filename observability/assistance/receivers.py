from agents.spans.assembly import DERIVED_MODELS
from observability.assistance.models import Exchange

DERIVED_MODELS.add(Exchange)
