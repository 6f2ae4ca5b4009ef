"""`python -m tests.on_postgres [ARGS]` runs the tests on a throw-away PostgreSQL."""

import os
import subprocess
import sys

from benchmarks.daemons import Postgres

if __name__ == "__main__":
    with Postgres() as server:
        environment = os.environ | {"DATABASE_URL": server.new_database()}
        sys.exit(subprocess.call([sys.executable, "-m", "pytest", *sys.argv[1:]], env=environment))
