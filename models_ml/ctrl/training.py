"""Training the autoencoder: Adam, early stopping, the learning rate by Optuna, and replay."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import optuna
import torch

from models_ml.ctrl.network import Autoencoder, Loss

RATES = (1e-4, 1e-2)
TRIALS = 5
BATCH_SIZE = 128
MAX_EPOCHS = 60
PATIENCE = 4
MIN_GAIN = 0.005  # of the held-out loss; an epoch that gains less counts as no better
HELD_OUT_SHARE = 0.15
MAX_HELD_OUT = 500  # its triplets grow with the square


@dataclass(frozen=True, eq=False)
class Trained:
    network: Autoencoder
    rate: float
    epochs: int
    held_out_loss: float


def train(
    start: Autoencoder,
    loss: Loss,
    examples: np.ndarray,
    memory: np.ndarray | None = None,
    seed: int = 0,
    progress: Callable[[float], None] = lambda share: None,
) -> Trained:
    """The best of several runs from `start`. A step replays a row of `memory` for each new one."""
    sources = [_Source(part, seed) for part in (examples, memory) if part is not None]
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(n_startup_trials=3, seed=seed))
    runs = []
    for number in range(TRIALS):
        progress(number / TRIALS)
        trial = study.ask()
        runs.append(_run(start, loss, sources, trial.suggest_float("rate", *RATES, log=True), seed))
        study.tell(trial, runs[-1].held_out_loss)
    return runs[study.best_trial.number]


class _Source:
    def __init__(self, examples: np.ndarray, seed: int) -> None:
        shuffled = torch.tensor(np.random.default_rng(seed).permutation(examples), dtype=torch.float32)
        count = int(np.clip(HELD_OUT_SHARE * len(examples), 2, MAX_HELD_OUT))
        self.held_out, self.training = shuffled[:count], shuffled[count:]

    def shuffled(self, generator: Any) -> Any:
        return torch.randperm(len(self.training), generator=generator)


def _run(start: Autoencoder, loss: Loss, sources: list[_Source], rate: float, seed: int) -> Trained:
    network, generator = deepcopy(start), torch.Generator().manual_seed(seed)
    optimiser = torch.optim.Adam(network.parameters(), lr=rate, fused=True)
    new, *replayed = sources

    def held_out_loss() -> float:
        with torch.no_grad():
            return float(sum(loss(network, source.held_out) for source in sources)) / len(sources)

    best = Trained(start, rate, 0, held_out_loss())
    for epoch in range(1, MAX_EPOCHS + 1):
        for rows in new.shuffled(generator).tensor_split(-(-len(new.training) // BATCH_SIZE)):
            # Each source gives its own negatives, so that a review's are as close as its citations are.
            batches = [
                new.training[rows],
                *(old.training[old.shuffled(generator)[: len(rows)]] for old in replayed),
            ]
            optimiser.zero_grad()
            torch.stack([loss(network, batch) for batch in batches]).mean().backward()
            optimiser.step()
        if (reached := held_out_loss()) < best.held_out_loss * (1 - MIN_GAIN):
            best = Trained(deepcopy(network), rate, epoch, reached)
        elif epoch - best.epochs >= PATIENCE:
            break
    return best
