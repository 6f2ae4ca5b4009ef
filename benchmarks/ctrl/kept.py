"""Each finished step is kept, so that a run that is stopped goes on where it was."""

import sys
from collections.abc import Callable

import numpy as np

from benchmarks.data import CACHE
from models_ml.ctrl.representation import Representation
from models_ml.files import DamagedFile, load_arrays, save_arrays

FOLDER = CACHE / "ctrl"


def kept_figures(name: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
    path = FOLDER / "figures" / name
    try:
        return load_arrays(path)["figures"]
    except DamagedFile:
        print(f"Measuring {name}", file=sys.stderr, flush=True)
        figures = compute()
        save_arrays(path, {"figures": figures})
        return figures


def kept_model(name: str, train: Callable[[], Representation]) -> Representation:
    path = FOLDER / "models" / f"{name}.safetensors"
    if not path.exists():
        print(f"Training {name}", file=sys.stderr, flush=True)
        train().save(path)
    return Representation.load(path)
