"""An agent's tools and rules as rows: drafting rules against the tools, and where they applied."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from functools import cache

from agents.actions import rescore
from agents.language.embedding import Embedder
from agents.models import Session, Tool
from agents.tools import MAX_NAME_LENGTH, Declaration, Toolbox, ToolRole, behaviour_of
from agents.work.entailment import Entailment
from directives.history import DirectiveHistory
from directives.models import Directive
from directives.rules.binding import Binder
from directives.rules.catalogue import Catalogue, CatalogueSample
from directives.rules.drafting import Drafter
from directives.rules.form import Rule
from observability.analysis.assessment import Assessment
from observability.analysis.conduct.check import RuleInForce
from observability.scoring.models import Draft, Refusal, RuleUse, ToolSample, ToolUse
from observability.scoring.signals import rule_judges_wanted

ROLES = {
    ToolRole.READS: "Only reads",
    ToolRole.CHANGES: "Changes something",
    ToolRole.GENERAL: "General purpose",
    ToolRole.HOUSEKEEPING: "Housekeeping",
    ToolRole.HANDS_OVER: "Hands over to a person",
}


def catalogue_of(agent_pk: int, toolbox: Toolbox) -> Catalogue:
    names = Tool.objects.filter(agent=agent_pk).values_list("name", flat=True)
    catalogue = Catalogue(toolbox, {name: {} for name in names})
    rows = ToolSample.objects.filter(tool__agent=agent_pk).order_by("session")
    for name, session_pk, arguments, words in rows.values_list("tool__name", "session", "arguments", "words"):
        catalogue.samples.setdefault(name, {})[session_pk] = CatalogueSample(arguments, words)
    return catalogue


def store_samples(agent_pk: int, catalogue: Catalogue, session_pks: Collection[int]) -> None:
    ToolSample.objects.filter(session__in=session_pks).delete()
    ToolSample.objects.bulk_create(
        ToolSample(tool_id=tool_pk, session_id=pk, **samples[pk]._asdict())
        for name, tool_pk in Tool.objects.filter(agent=agent_pk).values_list("name", "pk")
        if (samples := catalogue.samples.get(name))
        for pk in session_pks
        if pk in samples
    )


class Rulebook:
    """One agent's rules and their drafts, for the length of a batch."""

    def __init__(self, agent_pk: int, history: DirectiveHistory) -> None:
        self._agent_pk, self._history = agent_pk, history
        self._stored = {
            (one.directive_id, one.command): one for one in Draft.objects.filter(directive__agent=agent_pk)
        }
        self._drafts: dict[tuple[int, str], Draft] = {}
        self._in_force = cache(self._rule)

    def draft(self, catalogue: Catalogue, embedder: Embedder | None, *, afresh: bool) -> None:
        """Draft exact forms for the new wordings or, with `afresh`, for all."""
        drafter = Drafter(catalogue, Binder(Entailment(embedder)))
        for pk, command in self._history.rules_in_words():
            draft = stored = self._stored.get((pk, command))
            if draft is None or afresh:
                form = drafter.draft(command)
                start = "" if form else drafter.likeliest_tool(command) or ""
                draft = Draft(
                    directive_id=pk, command=command, form=form and form.model_dump(), likeliest_tool=start
                )
            # Samples go with their transcripts. That alone is no reason to stop checking a rule.
            if (
                stored
                and stored.form
                and not (draft.form or all(map(catalogue.knows_well, stored.form["tools"])))
            ):
                draft = stored
            self._drafts[pk, command] = draft

    def at(self, moment: datetime | None) -> list[RuleInForce]:
        rules = self._history.rules_at(moment) if moment else {}
        return [
            self._in_force(pk, terms.command, terms.rule and terms.rule.model_dump_json())
            for pk, terms in rules.items()
        ]

    def _rule(self, pk: int, command: str, given: str | None) -> RuleInForce:
        drafted = None if given else self._drafts[pk, command].form
        form = Rule.model_validate_json(given) if given else drafted and Rule.model_validate(drafted)
        spellings = self._history.spellings
        return RuleInForce(pk, command, spellings(command)[0], form.respelled(spellings) if form else None)

    def save(self, scored: Collection[int]) -> None:
        """Save the drafts. One that changed, as when its tool has come, has the other sessions rescored."""
        agent_pk = self._agent_pk
        before = {wording: (one.form, one.likeliest_tool) for wording, one in self._stored.items()}
        now = {wording: (one.form, one.likeliest_tool) for wording, one in self._drafts.items()}
        if before == now:
            return
        Draft.objects.filter(directive__agent=agent_pk).delete()
        existing = set(Directive.objects.filter(agent=agent_pk).values_list("pk", flat=True))
        Draft.objects.bulk_create(one for one in self._drafts.values() if one.directive_id in existing)
        if any(before[wording][0] != now[wording][0] for wording in before.keys() & now.keys()):
            rescore(Session.objects.filter(agent=agent_pk, state=Session.State.SCORED).exclude(pk__in=scored))


def store_uses(assessed: Mapping[int, Assessment]) -> None:
    RuleUse.objects.filter(session__in=assessed).exclude(by=RuleUse.By.JUDGE).delete()
    uses = {
        (
            session_pk,
            rule.pk,
            RuleUse.By.MODEL
            if rule.command in found.rules_by_model
            else RuleUse.By.CALLS
            if found.tools
            else RuleUse.By.REPORTS,
        )
        for session_pk, found in assessed.items()
        for rule in found.rules
        if rule.state in ("kept", "broken")
    }
    RuleUse.objects.bulk_create(RuleUse(session_id=one, directive_id=pk, by=by) for one, pk, by in uses)


def place_refusals(assessed: Mapping[Session, Assessment]) -> None:
    """Tie the guard's refusals to the calls that they blocked."""
    for session, found in assessed.items():
        for reference, number in found.refusals.items():
            own = Refusal.objects.filter(reference=reference, directive__agent=session.agent_id)
            own.update(session=session, message=number)


def forms_of(directives: Sequence[Directive]) -> dict[int, Rule | None]:
    """The exact form by which each rule is checked now. One that no worker has drafted yet is left out."""
    drafts = {
        (one.directive_id, one.command): one.form for one in Draft.objects.filter(directive__in=directives)
    }
    forms = {
        one.pk: one.rule or drafts[one.pk, one.command]
        for one in directives
        if one.rule or (one.pk, one.command) in drafts
    }
    return {pk: Rule.model_validate(form) if form else None for pk, form in forms.items()}


def judges_of(rules: Sequence[Directive]) -> dict[int, int]:
    """The `pk` of the judge that checks each rule, by the rule's. Most rules have none."""
    judges: dict[int, int] = {}
    rule_judges_wanted.send(Directive, rules=rules, judges=judges)
    return judges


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
