"""Where the real data and the benchmarks' own cache live."""

import os
from pathlib import Path

from platformdirs import user_cache_path

# The abstracts are their publishers' text, so they are kept outside the repository.
DATA = Path(os.environ.get("CITESIFT_DATA") or Path(__file__).resolve().parents[2] / "shared")
CACHE = user_cache_path("citesift-benchmarks", appauthor=False)
