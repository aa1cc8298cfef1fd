"""Keep a sample of this release's data, which every later one must open.

    ./run python -m tests.releases.keep

Run it last before a release, commit the folder that it names, and never change a released one.
"""

import json
import re
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from html import unescape
from importlib.metadata import version
from pathlib import Path

from agents.readers.lines import zstd
from tests.support.processes import Installation
from tests.support.tables import empty_tables

RELEASES = Path(__file__).parent
_FILL = """
import json
from observability.cli.database import open_database; open_database()
from tests.releases.keep import linked_pages
from tests.support.sample import fill, signed_in
known = fill()
print(json.dumps(known | {"pages": linked_pages(signed_in(known["password"]))}))
"""


def keep():
    kept = RELEASES / version("onmission")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        sample = Installation(Path(folder), stack)
        known = json.loads(sample.python(_FILL))
        assert not (empty := empty_tables(sample.database)), f"Give {empty} rows in tests/support/sample.py"
        known["secret_key"] = sample.database.with_name("secret_key").read_text()
        kept.mkdir(exist_ok=True)
        (kept / "known.json").write_text(json.dumps(known, indent=1) + "\n")
        _pack(sample.output("export").encode(), kept / "export.jsonl.zst")
        with closing(sqlite3.connect(sample.database)) as database:
            database.execute("VACUUM")
        _pack(sample.database.read_bytes(), kept / "onmission.sqlite3.zst")
        # Last, since it notes its own path in the activity log.
        sample.output("backup", kept / "onmission.backup")
    return kept


def linked_pages(browser):
    """All that links lead to, with downloads, and without filtered lists."""
    seen, waiting, pages = {"/"}, ["/"], []
    while waiting:
        answer = browser.get(address := waiting.pop())
        assert answer.status_code in (200, 302), address
        pages += [address] if answer.status_code == 200 else []
        for link in re.findall(r'href="([/?][^"#]*)', answer.getvalue().decode()):
            path, _, query = unescape(link).partition("?")
            download = f"?{query}" if re.fullmatch(r"format=\w+", query) else ""
            found = (path or address.partition("?")[0]) + download
            if found not in seen and not found.startswith("/static/"):
                seen.add(found)
                waiting.append(found)
    return sorted(pages)


def _pack(content, path):
    path.write_bytes(zstd.compress(content, 19))


if __name__ == "__main__":
    print(keep())  # noqa: T201
