import io
import json
import sys

from agents.models import Session
from agents.roster import find_agent
from observability.cli.terminal import inert, refuse
from observability.results.scores import score_names
from observability.scoring.reports import all_reports
from observability.scoring.spreadsheet import write_csv


def export_reports(agent: str | None, file_format: str) -> None:
    sessions = Session.objects.all()
    if agent is not None:
        sessions = sessions.filter(agent=find_agent(agent) or refuse(f"There is no agent named {agent}."))
    if file_format == "csv" and sys.stdout.isatty():
        write_csv(
            all_reports(sessions, with_messages=False),
            table := io.StringIO(newline=None),
            score_names(sessions),
        )
        sys.stdout.write(inert(table.getvalue()))
    elif file_format == "csv":
        write_csv(all_reports(sessions, with_messages=False), sys.stdout, score_names(sessions))
    else:
        # One whose transcript was removed would import as a session in which nothing happened.
        reports = all_reports(sessions.with_transcript())
        sys.stdout.writelines(json.dumps(report) + "\n" for report in reports)
