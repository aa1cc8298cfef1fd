"""Version 1 knew a kind of work by its title. Each title becomes a row, and all that named it points there."""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import F, OuterRef, Subquery

_STATUSES = ("unmatched", "unassessed", "accepted")


def _make_kinds(apps: Any, agent: Any) -> None:
    work = apps.get_model("scoring", "Work").objects.filter(session__agent=agent)
    follow_ups, audits = agent.follow_ups.exclude(group=""), list(agent.audits.all())
    causes = apps.get_model("audits", "RootCause").objects.filter(audit__agent=agent)
    questions = apps.get_model("reviews", "Question").objects.filter(review__agent=agent)
    symptoms = {
        *(name for audit in audits for name in audit.symptoms),
        *causes.values_list("symptom", flat=True),
    }
    audited = {name.removeprefix("work:") for name in symptoms if name.startswith("work:")}
    kept = {
        *agent.rulings.values_list("title", flat=True),
        *follow_ups.values_list("group", flat=True),
        *audited,
    }
    watched = {
        *agent.rulings.filter(undone_at=None).values_list("title", flat=True),
        *follow_ups.filter(closed_at=None).values_list("group", flat=True),
        *audited,
    }
    examples = defaultdict(list)
    for topic in apps.get_model("scoring", "WorkKind").objects.filter(agent=agent).order_by("pk"):
        examples[topic.title].append((topic.topic, topic.text))
    for ruling in agent.rulings.all():
        examples[ruling.title] += [(one["topic"], one["text"]) for one in ruling.examples]

    names = {}
    for title in sorted(kept.union(work.exclude(group="").values_list("group", flat=True).distinct())):
        kind = apps.get_model("directives", "WorkKind").objects.create(
            agent=agent, title=title, kept=title in kept
        )
        names[f"work:{title}"] = f"work:{kind.pk}"
        for rows in (
            work.filter(group=title),
            follow_ups.filter(group=title),
            agent.rulings.filter(title=title),
        ):
            rows.update(kind=kind)
        for status in _STATUSES:
            questions.filter(key=f"{status}:{title}").update(key=f"{status}:{kind.pk}")
        # By these it knows new work of its kind even if no transcript is left. A worker embeds them.
        for topic, text in dict.fromkeys(examples[title] or [(title, title)]) if title in watched else ():
            for group in dict.fromkeys(("", topic)):
                kind.samples.create(group=group, title=text)

    for audit in audits:
        audit.symptoms = [names.get(name, name) for name in audit.symptoms]
        audit.save(update_fields=["symptoms"])
    for cause in causes:
        cause.symptom = names.get(cause.symptom, cause.symptom)
        cause.save(update_fields=["symptom"])


def _link_directives(apps: Any, agent: Any) -> None:
    """Version 1 gave only the wording of the directive that an outcome served."""
    revisions = apps.get_model("directives", "Revision").objects.filter(directive__agent=agent)
    worded = defaultdict(set)
    for command, pk in revisions.values_list("command", "directive"):
        worded[command].add(pk)
    covered = set(
        apps.get_model("scoring", "Coverage")
        .objects.filter(session__agent=agent)
        .values_list("session", "directive")
    )
    work = apps.get_model("scoring", "Work").objects.filter(session__agent=agent, status="matched")
    serving = defaultdict(list)
    for pk, session, matches in work.values_list("pk", "session", "matches").iterator():
        for directive in worded[matches[0]["command"]] if matches else ():
            if (session, directive) in covered:
                serving[directive].append(pk)
    for directive, pks in serving.items():
        for start in range(0, len(pks), 500):
            work.model.objects.filter(pk__in=pks[start : start + 500]).update(directive=directive)


def _make_tools(apps: Any, agent: Any) -> None:
    oversight = apps.get_model("scoring", "Oversight").objects.filter(agent=agent).first()
    tools = {
        name: agent.tools.create(name=name, role="reads", ruled_by="a manager")
        for name in sorted({name[:200] for name in (oversight.read_only_tools if oversight else [])})
    }
    use = apps.get_model("scoring", "ToolUse")
    uses = []
    for session, names in (
        apps.get_model("scoring", "ScoreDetails")
        .objects.filter(score__agent=agent)
        .values_list("pk", "tools")
    ):
        for name in sorted({name[:200] for name in names}):
            if name not in tools:
                tools[name] = agent.tools.create(name=name)
            uses.append(use(session_id=session, tool_id=tools[name].pk))
    use.objects.bulk_create(uses, batch_size=500)


def _convert(apps: Any, editor: Any) -> None:
    for agent in apps.get_model("agents", "Agent")._base_manager.all():
        _make_kinds(apps, agent)
        _link_directives(apps, agent)
        _make_tools(apps, agent)

    follow_ups = apps.get_model("reviews", "FollowUp").objects
    for field, model, column in (
        ("review", "reviews.Review", "completed_at"),
        ("ruling", "directives.Ruling", "created_at"),
    ):
        made = apps.get_model(model).objects.filter(pk=OuterRef(field)).values(column)
        follow_ups.filter(**{f"{field}__{column}__isnull": False}).update(created_at=Subquery(made))

    # Their scores stand until a worker has read them again.
    readable = apps.get_model("agents", "Session").objects.filter(state="scored", expired_at=None)
    readable.update(state="waiting", version=F("version") + 1)
    # A restore migrates in one transaction, in which PostgreSQL alters no table that has checks pending.
    editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("audits", "0002_interrogations"),
        ("reviews", "0004_work_map"),
        ("scoring", "0008_work_map"),
    ]

    operations = [migrations.RunPython(_convert)]
