import os
import shutil
from pathlib import Path

import pytest


def program(*names, also_in=()):
    """A program's path. Without it the test is skipped, except in CI, where it fails."""
    search = os.pathsep.join([os.environ.get("PATH", ""), *map(str, also_in)])
    for name in names:
        if found := shutil.which(name, path=search):
            return Path(found)
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
