"""Finding the records that are one publication. A false merge loses a study, so doubt goes to a person."""

from citations.duplicates.blocking import hashed_keys
from citations.duplicates.clusters import DoubtfulPair, Matches, find_duplicates, possible_copies, resembling
from citations.duplicates.fingerprints import Fingerprint, fingerprint

__all__ = [
    "DoubtfulPair",
    "Fingerprint",
    "Matches",
    "find_duplicates",
    "fingerprint",
    "hashed_keys",
    "possible_copies",
    "resembling",
]
