"""How long a manager's actions on the busiest agent take: python -m benchmarks.scale_actions --data DIR

Run it after `scale_pages`, with no server running. Each is posted once in this process and then rolled
back, as are the rows that it needs. So a time leaves out the commit, and what a worker does afterwards.
"""

import sys
import time
from typing import Any

from django.db import transaction
from django.db.models import Count

from benchmarks.scale_corrections import LIMIT_SECONDS
from benchmarks.scale_server import choose_installation, parser_for, say
from observability.cli.database import open_database


def _posts(by: Any) -> dict[str, dict[str, Any]]:
    """Makes their rows, and returns each address with its form."""
    from agents.models import Agent
    from benchmarks.scale_addresses import BUSIEST, COMMONEST_KINDS
    from observability.accounts.models import Token
    from observability.interrogations.models import Interrogation
    from observability.judges.models import Judge, Judgement
    from observability.reviews.questions import add_question, answer_question
    from observability.reviews.rulings import rule_on
    from observability.scoring.models import Flag, ModelDraft
    from observability.scoring.triage import decide_flag

    agent = Agent.objects.get(name=BUSIEST)
    session, audit = agent.sessions.latest("started_at"), agent.audits.earliest("pk")
    commonest, other = COMMONEST_KINDS[:2]
    tool = agent.tools.alias(size=Count("uses")).latest("size")
    ruling = rule_on(other, "fine", by=by)
    asked, answered = (add_question(agent, text, by=by) for text in ("Why?", "How?"))
    answer_question(answered, "Like this.", by=by)
    answered.refresh_from_db()
    triage = decide_flag(Flag.objects.filter(session__agent=agent).latest("pk"), state="dismissed", author="")
    judgement = Judgement.objects.create(judge=Judge.objects.earliest("pk"), session=session, state="passed")
    work = agent.directives.assigning_work().earliest("pk")
    changes = {"kind": "avoid", "rule": {"tools": ["*"]}}
    draft = ModelDraft.objects.create(directive=work, command=work.command, changes=changes)
    return {
        f"/api/v1/questions/{asked.pk}/answer": {"text": "Because."},
        f"/questions/{asked.pk}/edit/": {"text": "When?"},
        f"/questions/{asked.pk}/drop/": {},
        f"/questions/{answered.pk}/approve/": {"answered_at": answered.answered_at},
        f"/follow-ups/{agent.follow_ups.earliest('pk').pk}/close/": {},
        f"/tools/{tool.pk}/role/": {"role": "reads"},
        f"/outcomes/{commonest.work.latest('started_at').pk}/move/": {"choice": "unassigned"},
        f"/work/{commonest.pk}/ruling/": {"choice": "directive", "command": "Answer questions"},
        f"/rulings/{ruling.pk}/undo/": {},
        f"/flags/decisions/{triage.pk}/undo/": {},
        f"/interrogations/{Interrogation.objects.earliest('pk').pk}/audits/{audit.pk}/": {},
        f"/audits/{audit.pk}/evidence/{session.pk}/": {},
        f"/audits/{audit.pk}/evidence/{audit.evidence.earliest('pk').pk}/remove/": {},
        f"/drafts/{draft.pk}/": {"accept": "yes"},
        f"/judgements/{judgement.pk}/retry/": {},
        f"/judgements/{judgement.pk}/opinion/": {"missed": "true"},
        f"/connect/tokens/{Token.objects.earliest('pk').pk}/revoke/": {},
    }


def main() -> None:
    choose_installation(parser_for(__doc__).parse_args())
    open_database()
    from django.contrib.messages import WARNING, get_messages
    from django.test import Client

    from observability.accounts.actions import create_token
    from observability.accounts.models import User

    took = []
    with transaction.atomic():
        admin, token = User.objects.get(username="benchmark"), create_token("benchmark")
        say("    ms     CPU")
        for address, form in _posts(admin).items():
            client = Client(headers={"Host": "127.0.0.1", "Authorization": f"Bearer {token}"})
            client.force_login(admin)
            with transaction.atomic():
                began, spent = time.perf_counter(), time.process_time()
                is_json = address.startswith("/api/")
                answer = (
                    client.post(address, form, "application/json") if is_json else client.post(address, form)
                )
                took.append(time.perf_counter() - began)
                say(f"{took[-1] * 1000:6.0f}{(time.process_time() - spent) * 1000:8.0f}  {address}")
                transaction.set_rollback(True)
            refusals = [str(one) for one in get_messages(answer.wsgi_request) if one.level >= WARNING]
            if refusals or answer.status_code >= 400:
                sys.exit(f"{address} answered {answer.status_code}. {' '.join(refusals)}")
        transaction.set_rollback(True)
    if max(took) > LIMIT_SECONDS:
        sys.exit(f"Some took over {LIMIT_SECONDS} seconds.")


if __name__ == "__main__":
    main()
