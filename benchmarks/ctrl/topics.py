"""The 15 of the thesis's 19 topics that are to be had, as it used them, and its figures for them."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.reviews import load_review
from models_ml.documents import Document
from models_ml.learning import Labels

PROTON_BEAM = "Wallace_ProtonBeam"


@dataclass(frozen=True, eq=False)
class Topic:
    name: str
    documents: list[Document]
    labels: Labels

    @property
    def abstracts(self) -> list[Document]:
        return [Document("", document.abstract) for document in self.documents]


@cache
def thesis_figures() -> dict[str, dict[str, float]]:
    """Its Tables 5.1 and 5.2, by topic, then by columns such as "ctrl auc"."""
    with Path(__file__).with_name("thesis.csv").open(encoding="utf-8", newline="") as file:
        return {row.pop("topic"): {key: float(row[key]) for key in row} for row in csv.DictReader(file)}


@cache
def load_topics() -> list[Topic]:
    return [_load(name) for name in thesis_figures()]


def all_abstracts() -> list[Document]:
    return [abstract for topic in load_topics() for abstract in topic.abstracts]


def _load(name: str) -> Topic:
    """The thesis's counts show that it kept records without an abstract, except in Proton Beam."""
    review = load_review(name)
    kept = [row for row, each in enumerate(review.documents) if each.has_abstract or name != PROTON_BEAM]
    labels = Labels(np.arange(len(kept)), review.included[kept])
    return Topic(name, [review.documents[row] for row in kept], labels)
