"""`onmission serve`: the web server and, without Redis, a worker beside it."""

import gc
import os
import signal
import socket
import sys
import time
from contextlib import nullcontext
from operator import attrgetter
from typing import cast

import typer
from django.conf import settings
from waitress.channel import HTTPChannel
from waitress.server import TcpWSGIServer

from observability.accounts.authentication import link_for, needs_setup
from observability.cli.sessions import wait_until_scored
from observability.cli.terminal import say
from observability.cli.workers import embedded_worker
from observability.demo.seed import seed_demo
from observability.wsgi import application

_WANTED_FILES = 8192
# A busy connection also has a file for its request and one for its response, and the rest of us need some.
_FILES_A_CONNECTION = 4
# Windows has no poll(), and its select() takes 512 sockets.
_CONNECTIONS_ON_WINDOWS = 500
# The least idle time before a connection may be closed: a new one is about to send its request.
_IDLE_SECONDS = 1


class WebServer(TcpWSGIServer):
    """Waitress, set up for many exporters that each keep a connection open."""

    def __init__(self, listener: socket.socket) -> None:
        super().__init__(
            application,
            _sock=listener,
            bind_socket=False,
            sockinfo=(listener.family, listener.type, listener.proto, listener.getsockname()),
            threads=8,
            ident="Onmission",
            connection_limit=_room_for_connections(),
            asyncore_use_poll=True,  # select() fails past 1,024 open files.
            **settings.PROXY_OPTIONS,
        )

    def readable(self) -> bool:
        """Close the longest-idle connections at the limit, where waitress would accept nobody."""
        if not (accepts := super().readable()):
            since = time.time() - _IDLE_SECONDS
            channels = cast("dict[int, HTTPChannel]", self.active_channels)  # The stubs have it wrong.
            idle = [
                one
                for one in channels.values()
                if one.last_activity < since and not (one.request or one.requests or one.total_outbufs_len)
            ]
            for channel in sorted(idle, key=attrgetter("last_activity"))[: self.adj.connection_limit // 10]:
                channel.will_close = True
        return accepts


def _room_for_connections() -> int:
    """Raise the limit on open files as far as allowed, and return how many connections fit."""
    if sys.platform == "win32":
        return _CONNECTIONS_ON_WINDOWS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = _WANTED_FILES if hard == resource.RLIM_INFINITY else min(_WANTED_FILES, hard)
    if 0 <= soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return files // _FILES_A_CONNECTION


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
