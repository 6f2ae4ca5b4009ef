"""The labels of earlier phases, and which of their records are one paper.

An earlier file often overlaps the pool or another earlier file. A paper has to train the model once, and a
control must not train it through a copy.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from citations.duplicates import Fingerprint, hashed_keys, possible_copies
from reviews.models import Citation, Import
from reviews.records import fingerprints_of


@dataclass(frozen=True)
class EarlierPhases:
    labels: dict[int, bool]  # by record id
    papers: dict[int, int]  # for the earlier records and the pool's citations that match them, the paper's id

    def paper(self, citation_id: int) -> int:
        """The paper's id is that of its citation in the pool, if it has one."""
        return self.papers.get(citation_id, citation_id)

    def training(self, without: Iterable[int]) -> dict[int, bool]:
        """One label for each paper, but none for the papers of these citations. Any include counts."""
        seen, chosen = set(map(self.paper, without)), {}
        for record_id in sorted(self.labels, key=lambda each: (not self.labels[each], each)):
            if self.paper(record_id) not in seen:
                seen.add(self.paper(record_id))
                chosen[record_id] = self.labels[record_id]
        return chosen


def earlier_labels(review_id: int) -> dict[int, bool]:
    """By record id. As with votes, any include counts, and no maybe."""
    sources = Import.objects.filter(review=review_id, state=Import.State.DONE, purpose=Import.Purpose.TRAIN)
    rows = Citation.objects.filter(source__in=list(sources)).values_list("id", "labels")
    verdicts = {citation_id: set(labels.values()) for citation_id, labels in rows}
    return {
        each: "include" in said for each, said in verdicts.items() if "include" in said or said == {"exclude"}
    }


def earlier_includes(review_id: int) -> list[int]:
    """One record of each included paper. Only the included are matched, so that a page can afford it."""
    ids = sorted(record_id for record_id, label in earlier_labels(review_id).items() if label)
    return [ids[first] for first in sorted(set(possible_copies([*fingerprints_of(ids).values()])))]


def match_earlier_phases(review_id: int) -> EarlierPhases:
    labels = earlier_labels(review_id)
    if not labels:
        return EarlierPhases({}, {})
    earlier = [*fingerprints_of(labels).values()]
    pool_ids = _sharing_a_key(review_id, earlier)
    first_of: dict[int, int] = {}
    held = [first_of.setdefault(pool_id, index) for index, pool_id in enumerate(pool_ids.values())]
    firsts = possible_copies([*fingerprints_of(pool_ids).values(), *earlier], held)
    ids = [*pool_ids.values(), *sorted(labels)]
    return EarlierPhases(labels, {each: ids[first] for each, first in zip(ids, firsts, strict=True)})


def _sharing_a_key(review_id: int, earlier: Collection[Fingerprint]) -> dict[int, int]:
    """The pool's records that could match these, in order, each with the citation that stands for it."""
    wanted = {key for each in earlier for key in memoryview(hashed_keys(each)).cast("I")} - {0}
    records = Citation.objects.filter(review=review_id).imported().order_by("id")
    return {
        record_id: kept or record_id
        for record_id, kept, keys in records.values_list("id", "duplicate_of", "match_keys").iterator(20_000)
        if not keys or not wanted.isdisjoint(memoryview(bytes(keys)).cast("I"))
    }
