"""The tests that use the database, on a PostgreSQL server of their own: python -m tests.on_postgres [ARGS]"""

import os
import subprocess
import sys
import tempfile

from tests.support.processes import Postgres

with tempfile.TemporaryDirectory() as folder:
    server = Postgres(folder)
    try:
        server.start()
        command = [sys.executable, "-m", "pytest", "-m", "database", *sys.argv[1:]]
        sys.exit(subprocess.call(command, env=os.environ | {"ONMISSION_TEST_DATABASE_URL": server.url}))
    finally:
        server.stop()
