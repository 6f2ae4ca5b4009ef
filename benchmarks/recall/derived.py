"""Reviews derived from the real ones, to widen the range on which the forecast is fitted and checked."""

import csv
import gzip
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

import numpy as np

from benchmarks.data import DATA
from benchmarks.reviews import Review, load_review, review_names
from models_ml.corpus import Corpus
from models_ml.documents import Document

real_review = cache(load_review)

# Real reviews with the sizes that they are padded to. The padding has no sentence vectors.
HUGE = {"Cohen_Opioids": 20_000, "CLEF_CD009185": 20_000, "Kitchenham_2010": 30_000, "Nagtegaal_2019": 50_000}


@dataclass(frozen=True, eq=False)
class Variant:
    rows: np.ndarray  # of the review, followed by its donors and then the padding
    included: np.ndarray
    priors: tuple[int, ...]
    reviews: tuple[Review, ...]
    padding: int = 0

    def corpus(self, with_vectors: bool, size: int | None = None) -> Corpus:
        """Of the first `size` rows, or of them all."""
        rows = self.rows[:size]
        documents = [document for review in self.reviews for document in review.documents]
        documents += _unlabelled_search(self.padding)
        vectors = np.vstack([review.vectors for review in self.reviews])[rows] if with_vectors else None
        return Corpus.from_documents([documents[row] for row in rows], vectors)


def derive(name: str, kind: str, run: int) -> Variant:
    review = real_review(name)
    whole = Variant(np.arange(len(review.included)), review.included, review.runs[run].priors, (review,))
    rng = np.random.default_rng(zlib.crc32(f"{name} {kind} {run}".encode()))
    return KINDS[kind](whole, rng)


def _keeping(whole: Variant, rows: np.ndarray) -> Variant:
    """These rows, after the priors."""
    rows = np.concatenate([whole.priors, rows[~np.isin(rows, whole.priors)]])
    return replace(whole, rows=rows, included=whole.included[rows], priors=tuple(range(len(whole.priors))))


def _rare(whole: Variant, rng: np.random.Generator) -> Variant:
    """Between five and a third of the included remain."""
    included = rng.permutation(np.flatnonzero(whole.included))
    count = round(np.exp(rng.uniform(np.log(5), np.log(max(5, len(included) / 3)))))
    return _keeping(whole, np.sort(np.concatenate([included[:count], np.flatnonzero(~whole.included)])))


def _small(whole: Variant, rng: np.random.Generator) -> Variant:
    """100 to 250 records, and no priors to start from."""
    return replace(_keeping(whole, rng.permutation(whole.rows)[: rng.integers(100, 250)]), priors=())


def _careless(whole: Variant, rng: np.random.Generator) -> Variant:
    """A tenth of the included are overlooked, and one record is let in at random for every 25 included."""
    odds = whole.included.sum() / (~whole.included).sum()
    slips = rng.random(len(whole.rows)) < np.where(whole.included, 0.1, odds / 25)
    slips[list(whole.priors)] = False
    return replace(whole, included=whole.included ^ slips)


def _shuffled(whole: Variant, rng: np.random.Generator) -> Variant:
    return _keeping(whole, rng.permutation(whole.rows))


def _large(whole: Variant, rng: np.random.Generator) -> Variant:
    """Other reviews' records join as excluded, up to a size between 4,000 and 10,000."""
    size, reviews = int(rng.integers(4_000, 10_000)), list(whole.reviews)
    donors = (name for name in rng.permutation(review_names()).tolist() if name != reviews[0].name)
    while (total := sum(len(review.included) for review in reviews)) < size:
        reviews.append(real_review(next(donors)))
    return replace(_padded(whole, max(len(whole.rows), min(size, total))), reviews=tuple(reviews))


def _huge(whole: Variant, _: np.random.Generator) -> Variant:
    size = HUGE[whole.reviews[0].name]
    return replace(_padded(whole, size), padding=size - len(whole.rows))


def _padded(whole: Variant, size: int) -> Variant:
    return replace(whole, rows=np.arange(size), included=np.pad(whole.included, (0, size - len(whole.rows))))


def _unlabelled_search(count: int) -> list[Document]:
    with gzip.open(DATA / "duplicates" / "depression.csv.gz", "rt", encoding="utf-8", newline="") as file:
        return [Document(row["title"], row["abstract"]) for row in islice(csv.DictReader(file), count)]


KINDS: dict[str, Callable[[Variant, np.random.Generator], Variant]] = {
    "real": lambda whole, _: whole,
    "rare": _rare,
    "small": _small,
    "careless": _careless,
    "grown": _shuffled,  # its last third is imported late
    "audited": lambda whole, _: whole,  # it starts with a pilot and has an audit on the way
    "asked": lambda whole, _: replace(whole, priors=()),  # it starts from the question
    "large": _large,
    "huge": _huge,
}
