"""Our CPU path beside plain SentenceTransformer.encode, on the same abstracts and threads.

python -m benchmarks.encoding [--encoder NAME] [--records N]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from benchmarks.reviews import load_review, review_names
from models_ml.catalog import DEFAULT_ENCODER
from models_ml.documents import Document
from models_ml.encoders import load_encoder, load_plain_model, text_of
from models_ml.quantised import cosines

TURNS = 3  # the two paths alternate, so that other work on the machine slows both alike


def _sample(count: int) -> list[Document]:
    documents = [document for name in review_names() for document in load_review(name).documents]
    return [documents[row] for row in np.random.default_rng(0).choice(len(documents), count, replace=False)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    parser.add_argument("--records", type=int, default=600)
    arguments = parser.parse_args()
    documents, plain = _sample(arguments.records), load_plain_model(arguments.encoder)
    with tempfile.TemporaryDirectory() as empty_cache:
        paths: dict[str, Callable[[list[Document]], np.ndarray]] = {
            "plain": lambda part: plain.encode([text_of(document) for document in part]),
            "ours": load_encoder(arguments.encoder, Path(empty_cache)).encode,
        }
        vectors: dict[str, list[np.ndarray]] = {name: [] for name in paths}
        seconds = {name: np.zeros(2) for name in paths}
        for turn in range(TURNS):
            for name, encode in paths.items():
                start = np.array([time.process_time(), time.perf_counter()])
                vectors[name].append(encode(documents[turn::TURNS]))
                seconds[name] += np.array([time.process_time(), time.perf_counter()]) - start
    print(f"{arguments.encoder}, {len(documents)} records, {torch.get_num_threads()} threads")
    for name, spent in seconds.items():
        print("{:6} {:6.1f} per CPU second {:6.1f} per second".format(name, *len(documents) / spent))
    speed_ups = seconds["plain"] / seconds["ours"]
    print("Speed-up {:.2f} by CPU time, {:.2f} by the clock (target: at least 1.7)".format(*speed_ups))
    alike = cosines(np.vstack(vectors["plain"]), np.vstack(vectors["ours"]))
    print(f"Cosine: mean {alike.mean():.4f}, least {alike.min():.4f} (target: at least 0.99)")


if __name__ == "__main__":
    main()
