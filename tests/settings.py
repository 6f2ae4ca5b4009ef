import os
import tempfile

os.environ.setdefault("CITESIFT_HOME", tempfile.mkdtemp(prefix="citesift-tests-"))

from citesift.settings import *  # noqa: F403
