"""What the periodic tasks cost while there is nothing to do: python -m benchmarks.scale_chores --data DIR

Run it on an installation that `scale_load` has filled. A judge is on for every agent, and nothing is kept.
"""

import time
from statistics import median

from benchmarks.scale_server import choose_installation, parser_for, say
from observability.cli.database import open_database


def main() -> None:
    choose_installation(parser_for(__doc__).parse_args())
    open_database()
    from django.db import transaction

    from agents.models import Agent
    from observability.accounts.activity import SYSTEM
    from observability.celery import app
    from observability.judges.actions import save_judge
    from observability.judges.models import Judge

    app.loader.import_default_modules()
    with transaction.atomic():
        save_judge(Judge.objects.earliest("pk"), list(Agent.objects.all()), by=SYSTEM)
        say("    ms  every, s")
        for name, entry in app.conf.beat_schedule.items():
            took = []
            for _ in range(5):
                began = time.perf_counter()
                app.tasks[name]()
                took.append((time.perf_counter() - began) * 1000)
            say(f"{median(took):6.0f}{entry['schedule']:10}  {name}")
        transaction.set_rollback(True)


if __name__ == "__main__":
    main()
