"""What turns a citation into the vector that the softmax layer reads, and its safetensors file."""

import json
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from models_ml.ctrl import Unusable, pretrained_file
from models_ml.ctrl.network import Autoencoder
from models_ml.ctrl.word_vectors import WordVectors, read_word_vectors
from models_ml.documents import Document
from models_ml.encoders import Encoder
from models_ml.files import DamagedFile

FORMAT = "citesift-representation-1"


@dataclass(frozen=True)
class Description:
    ranker: str
    encoder: str
    corpus: list[str] = field(default_factory=list)  # the files that it was pretrained on
    citations: int = 0
    abstracts_sampled: int = 0
    margin: float | None = None
    learning_rate: float | None = None
    epochs: int | None = None
    held_out_loss: float | None = None


@dataclass(frozen=True, eq=False)
class Representation:
    description: Description
    words: WordVectors | None = None  # without them, base vectors come from a sentence encoder
    network: Autoencoder | None = None
    memory: np.ndarray | None = None  # examples to replay while adapting

    def base(self, encoder: Encoder | None) -> Encoder | WordVectors:
        if base := self.words or encoder:
            return base
        raise Unusable(f"The ranker {self.description.ranker} needs a sentence encoder, and there is none.")

    def encode(
        self,
        documents: Sequence[Document],
        encoder: Encoder | None,
        progress: Callable[[int, int], None] | None = None,
    ) -> np.ndarray:
        return self.refine(self.base(encoder).encode(documents, progress))

    def refine(self, base_vectors: np.ndarray) -> np.ndarray:
        return self.network.represent(base_vectors) if self.network else base_vectors

    def save(self, path: Path) -> None:
        arrays = {} if self.memory is None else {"replay.examples": self.memory.astype(np.float16)}
        if self.words:
            arrays |= {f"words.{name}": array for name, array in self.words.to_arrays().items()}
        if self.network:
            arrays |= {f"network.{name}": part.numpy() for name, part in self.network.state_dict().items()}
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as folder:
            draft = Path(folder) / path.name
            save_file(arrays, draft, {"format": FORMAT, "description": json.dumps(asdict(self.description))})
            draft.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Representation":
        try:
            with safe_open(path, "numpy") as file:
                notes = file.metadata() or {}
                if notes.get("format") != FORMAT:
                    raise ValueError("it is not a model of this version")
                parts: dict[str, dict[str, np.ndarray]] = {"words": {}, "network": {}, "replay": {}}
                for key in file.offset_keys():
                    part, _, name = key.partition(".")
                    parts[part][name] = file.get_tensor(key)
            return cls(
                Description(**json.loads(notes["description"])),
                WordVectors.from_arrays(parts["words"]) if parts["words"] else None,
                _network(parts["network"]) if parts["network"] else None,
                parts["replay"].get("examples"),
            )
        except (FileNotFoundError, SafetensorError, ValueError, KeyError, TypeError, RuntimeError) as error:
            raise DamagedFile(f"{path} cannot be read: {error}") from error


def from_word_file(path: Path) -> Representation:
    return Representation(Description("fasttext", f"word vectors from {path.name}"), read_word_vectors(path))


def find_pretrained(folder: Path, ranker: str, encoder_name: str | None) -> Representation | None:
    """None unless `citesift pretrain` has left one that reads the same sentence encoder, or none."""
    path = pretrained_file(folder, ranker)
    if path is None:
        return None
    try:
        found = Representation.load(path)
        if found.description.ranker != path.stem:
            raise DamagedFile(f"{path} was made for {found.description.ranker}.")
    except DamagedFile as error:
        raise Unusable(
            f"The pretrained model {path.name} is damaged, or was not made for {path.stem}. "
            "The administrator can delete it, or run citesift pretrain again."
        ) from error
    return found if found.words or found.description.encoder == encoder_name else None


def _network(arrays: dict[str, np.ndarray]) -> Autoencoder:
    network = Autoencoder(arrays["centre"])
    network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
    return network
