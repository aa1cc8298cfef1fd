"""The real settings, on a data folder of their own and with nothing taken from the developer's."""

import atexit
import gc
import os
import shutil
import tempfile

gc.set_threshold(50_000)  # At the default of 700, collecting garbage takes a quarter of start-up.

_folder = tempfile.mkdtemp(prefix="onmission-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

os.environ.update(
    ONMISSION_DATA_DIR=_folder,
    ONMISSION_DATABASE_URL=os.environ.get("ONMISSION_TEST_DATABASE_URL", ""),
    ONMISSION_REDIS_URL="",
    ONMISSION_NOTIFY_URLS="",
    ONMISSION_DEMO="false",
    ONMISSION_DEBUG="false",
    OPENBLAS_NUM_THREADS="1",
)

from observability.settings import *  # noqa: E402, F403

if not DATABASE_URL:  # noqa: F405
    # A round of scoring has more statements than the 128 that are kept by default.
    DATABASES["default"]["OPTIONS"]["cached_statements"] = 4096  # noqa: F405

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
