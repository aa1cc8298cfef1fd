"""`onmission-mcp`, which is installed with or without the extra that it needs."""

import sys
from importlib.util import find_spec

from onmission._link import Link


def main() -> None:
    if not find_spec("mcp"):
        sys.exit("onmission-mcp needs Python 3.11 or later and the mcp extra: pip install './sdk[mcp]'")
    try:
        link = Link.open()
    except ValueError as error:
        sys.exit(f"onmission-mcp cannot start: {error}.")

    from onmission._mcp import build_server

    build_server(link).run("stdio")
