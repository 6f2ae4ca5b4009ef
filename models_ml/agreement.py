"""How far reviewers agree. A unit maps each reviewer who judged one citation to their verdict."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

Unit = Mapping[Any, Hashable]


def percent_agreement(pairs: Sequence[tuple[Hashable, Hashable]]) -> float:
    return sum(first == second for first, second in pairs) / len(pairs)


def cohens_kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """None where both gave one and the same verdict throughout, since chance then explains it all."""
    firsts, seconds = (Counter(side) for side in zip(*pairs, strict=True))
    by_chance = sum(count * seconds[verdict] for verdict, count in firsts.items()) / len(pairs) ** 2
    return None if by_chance == 1 else (percent_agreement(pairs) - by_chance) / (1 - by_chance)


def krippendorffs_alpha(units: Iterable[Unit]) -> float | None:
    """For nominal verdicts and any number of reviewers per unit. None where only one verdict occurs."""
    totals: Counter[Hashable] = Counter()
    observed = 0.0
    for unit in units:
        if len(unit) > 1:
            counts = Counter(unit.values())
            totals += counts
            observed += _unlike_pairs(counts) / (len(unit) - 1)
    expected = _unlike_pairs(totals)
    return 1 - (totals.total() - 1) * observed / expected if expected else None


def _unlike_pairs(counts: Counter[Hashable]) -> int:
    return counts.total() ** 2 - sum(count**2 for count in counts.values())
