import os
from pathlib import Path

from platformdirs import user_data_path

CITESIFT_HOME = Path(os.environ.get("CITESIFT_HOME") or user_data_path("citesift", appauthor=False))
CITESIFT_ENCODER = os.environ.get("CITESIFT_ENCODER", "sentence-transformers/all-MiniLM-L6-v2")
CITESIFT_VECTOR_CACHE = CITESIFT_HOME / "derived" / "encoders"
INSTALLED_APPS = ["citesift"]
