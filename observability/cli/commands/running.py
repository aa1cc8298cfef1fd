"""Running Onmission."""

import os
from typing import Annotated

from typer import Option, Typer

from observability.cli.commands import open_database, start_django

app = Typer()


@app.command()
def serve(
    host: Annotated[str, Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="NUMBER", min=0, max=65535, help="0 takes any free port.")] = 8000,
    demo: Annotated[bool, Option("--demo", help="Show invented agents, kept apart from your data.")] = False,
) -> None:
    """Run the dashboard and the API.

    It also scores sessions, unless ONMISSION_REDIS_URL is set: then run `onmission worker --beat` too.
    """
    from observability.cli.claims import claim_data_folder, claim_port

    if demo:
        os.environ["ONMISSION_DEMO"] = "true"
    start_django()
    with claim_data_folder(), claim_port(host, port) as listener:
        open_database()
        from observability.cli.serving import run_server

        run_server(listener, host)


@app.command()
def worker(
    beat: Annotated[bool, Option("--beat", help="Also run scheduled work. Give this to one worker.")] = False,
    concurrency: Annotated[
        int | None, Option(metavar="N", min=1, help="How many processes; by default, one a core.")
    ] = None,
) -> None:
    """Run a separate worker, for a cluster.

    It needs ONMISSION_REDIS_URL. Without Redis, `onmission serve` does this work by itself.
    """
    open_database()
    from observability.cli.workers import run_worker

    run_worker(beat=beat, concurrency=concurrency)
