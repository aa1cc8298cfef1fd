import gc
import os
import signal
import socket
import sys
from contextlib import nullcontext

import typer
from django.conf import settings

from observability.accounts.links import link_for, needs_setup
from observability.cli.terminal import say
from observability.cli.waiting import wait_until_scored
from observability.cli.web_server import WebServer
from observability.cli.workers import embedded_worker
from observability.demo.seeding import seed_demo


def run_server(listener: socket.socket, host: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    address = f"http://{_allow_host(host)}:{listener.getsockname()[1]}"
    if settings.DEMO or not os.environ.get("ONMISSION_PUBLIC_URL"):
        settings.PUBLIC_URL = address
    with nullcontext() if settings.REDIS_URL else embedded_worker():
        if settings.DEMO:
            say("Preparing the demo…")
            seed_demo(wait_until_scored)
        server = WebServer(listener)
        typer.echo(f"Onmission is running at {address}, with its data in {settings.DATA_DIR}")
        if settings.REDIS_URL:
            typer.echo("Sessions are scored by `onmission worker --beat`, which you start separately.")
        if settings.DEMO:
            typer.echo(f"Open the demo: {address}{link_for('demo')}")
        elif needs_setup():
            typer.echo(
                f"Set up the admin account (this link works once): {settings.PUBLIC_URL}{link_for('setup')}"
            )
        # Or every full collection walks all that was imported, and holds up a page for a tenth of a second.
        gc.freeze()
        server.run()


def _allow_host(host: str) -> str:
    """Accept requests under the name given, and return it as it stands in a link."""
    if host in ("0.0.0.0", "::", ""):
        settings.ALLOWED_HOSTS.append(socket.gethostname())
        say("To be reached under any name but this machine's own, list it in ONMISSION_ALLOWED_HOSTS.")
        return "localhost"
    name = f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    return name
