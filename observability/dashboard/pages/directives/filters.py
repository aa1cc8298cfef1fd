import django_filters

from directives.models import Directive
from observability.dashboard.filters import Filters, MineFilter, agent_filter


class DirectiveFilters(Filters):
    """The filters of the Directives page."""

    agent = agent_filter("agent")
    state = django_filters.ChoiceFilter(label="State", empty_label="Any", choices=Directive.State.choices)
    mine = MineFilter("agent")
