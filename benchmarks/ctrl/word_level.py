"""Random deletion and random swap (Wei and Zou 2019), which the thesis proposes to compare with."""

import random
from dataclasses import dataclass


@dataclass(frozen=True)
class WordDeletion:
    share: float

    def __call__(self, abstract: str, chance: random.Random) -> str:
        return " ".join(word for word in abstract.split() if chance.random() >= self.share)


@dataclass(frozen=True)
class WordSwap:
    share: float  # swaps per word

    def __call__(self, abstract: str, chance: random.Random) -> str:
        words = abstract.split()
        for _ in range(round(self.share * len(words))):
            first, second = chance.randrange(len(words)), chance.randrange(len(words))
            words[first], words[second] = words[second], words[first]
        return " ".join(words)
