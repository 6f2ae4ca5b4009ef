"""From judged pairs to clusters."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from citations.duplicates.blocking import candidate_pairs
from citations.duplicates.comparison import Judgement, count_objections, judge
from citations.duplicates.fingerprints import Fingerprint

_MEMBERS_CHECKED = 12


class DoubtfulPair(NamedTuple):
    first: int
    second: int
    reason: str


class Matches(NamedTuple):
    clusters: list[int]  # for each record, the lowest index in its cluster
    doubtful: list[DoubtfulPair]  # one for each pair of clusters that a person should compare
    links: list[tuple[int, int]]  # the matches that joined two clusters


def find_duplicates(fingerprints: Sequence[Fingerprint], held: Sequence[int] = ()) -> Matches:
    """Merge the sure matches and list the doubtful ones.

    The first `len(held)` records are already in the review, and `held[i]` is the first record of i's cluster.
    They are not compared with each other, and their clusters are never joined.
    """
    judged: dict[tuple[int, int], Judgement] = {}
    for pair in candidate_pairs(fingerprints, len(held)):
        if pair not in judged and (judgement := judge(fingerprints[pair[0]], fingerprints[pair[1]])):
            judged[pair] = judgement
    clusters = _Clusters(fingerprints, held)
    doubts = []
    # Strongest first, so that a record that fits two publications goes to the better fit.
    for pair in sorted(judged, key=lambda pair: (bool(judged[pair].doubt), -judged[pair].strength, pair)):
        judgement = judged[pair]
        if reason := judgement.doubt or clusters.join(*pair, is_anchored=judgement.is_anchored):
            doubts.append(DoubtfulPair(*pair, reason))
    firsts = [clusters.first(index) for index in range(len(fingerprints))]
    between: dict[frozenset[int], DoubtfulPair] = {}
    for doubt in doubts:
        if firsts[doubt.first] != firsts[doubt.second]:
            between.setdefault(frozenset((firsts[doubt.first], firsts[doubt.second])), doubt)
    return Matches(firsts, sorted(between.values()), clusters.links)


def resembling(held: list[Fingerprint], new: list[Fingerprint]) -> set[int]:
    """The places of the held records that `find_duplicates` might merge with a new one, or ask about."""
    records = held + new
    pairs = candidate_pairs(records, len(held))
    return {one for one, other in pairs if one < len(held) and judge(records[one], records[other])}


def possible_copies(fingerprints: Sequence[Fingerprint], held: Sequence[int] = ()) -> list[int]:
    """For each record, the lowest index of those that may be the same paper.

    For keeping a paper out of its own training data, where a missed copy is the costly mistake. So doubtful
    pairs count too, and so do records with the same title and opening, whatever else they say.
    """
    matches = find_duplicates(fingerprints, held)
    links = [(pair.first, pair.second) for pair in matches.doubtful]
    first_with: dict[tuple[str, str], int] = {}
    for index, record in enumerate(fingerprints):
        if record.abstract:
            links.append((first_with.setdefault((record.title, record.abstract), index), index))
    groups = _Clusters(fingerprints, matches.clusters)
    for link in links:
        low, high = sorted(map(groups.first, link))
        groups.parents[high] = low
    return [groups.first(index) for index in range(len(fingerprints))]


class _Clusters:
    def __init__(self, records: Sequence[Fingerprint], held: Sequence[int]) -> None:
        self.records = records
        self.first_new = len(held)
        self.parents = [*held, *range(len(held), len(records))]
        self.links: list[tuple[int, int]] = []
        self.versions: dict[int, list[Fingerprint]] = {}  # of clusters with several records
        for index, first in enumerate(held):
            if index != first:
                self._keep_versions(first, [records[index]])

    def first(self, index: int) -> int:
        parents = self.parents
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    def join(self, one: int, other: int, *, is_anchored: bool) -> str:
        """Join two records' clusters, or say why a person has to decide."""
        low, high = sorted((self.first(one), self.first(other)))
        if low == high:
            return ""
        if high < self.first_new:
            return "A new record matches two citations that the review holds apart."
        # A sparse record can match two different papers; it must not chain them together.
        pairs = product(self._versions(low), self._versions(high))
        tolerated = 1 if is_anchored else 0
        is_chain = low in self.versions or high in self.versions
        if is_chain and any(count_objections(a, b) > tolerated for a, b in pairs):
            return "They match, but one of them also matches a different publication."
        self.parents[high] = low
        self.links.append((one, other))
        self._keep_versions(low, self._versions(high))
        self.versions.pop(high, None)
        return ""

    def _versions(self, first: int) -> list[Fingerprint]:
        return self.versions.get(first) or [self.records[first]]

    def _keep_versions(self, first: int, more: list[Fingerprint]) -> None:
        self.versions[first] = [*dict.fromkeys(self._versions(first) + more)][:_MEMBERS_CHECKED]
