"""Waitress, set up for a fleet of exporters that each keep a connection open."""

import socket
import sys
import time
from operator import attrgetter
from typing import cast

from django.conf import settings
from waitress.channel import HTTPChannel
from waitress.server import TcpWSGIServer

from observability.wsgi import application

_WANTED_FILES = 8192
# A busy connection also has a file for its request and one for its response, and the rest of us need some.
_FILES_A_CONNECTION = 4
# Windows has no poll(), and its select() takes 512 sockets.
_CONNECTIONS_ON_WINDOWS = 500
# One that has only just connected is about to send its request.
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
