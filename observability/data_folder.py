"""The data folder and the keys in it. Commands with no database use it too, so it imports no Django."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    chosen = os.environ.get("ONMISSION_DATA_DIR") or user_data_path("onmission", appauthor=False)
    return Path(chosen).expanduser().absolute()


def make_private(folder: Path) -> None:
    """Create a folder that only its owner can open. An existing one keeps its permissions."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def generated_key(path: Path) -> bytes:
    """The key in this file, which is made if it is missing."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft)  # Or a power cut could leave the name with nothing under it.
        # A link, so that of two processes starting at once both end up with the first one's whole key.
        try:
            with suppress(FileExistsError):
                os.link(draft.name, path)
            Path(draft.name).unlink()
        except OSError:  # This file system has no links.
            Path(draft.name).replace(path)
    return path.read_bytes()
