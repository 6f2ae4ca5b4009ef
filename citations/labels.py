"""Screening decisions that a file carries, in a column or in its notes."""

import re

from citations.record import Verdict

OWN_NOTE = "Citesift"  # begins each note that holds a column of our own export
DECISION_COLUMN = "decision"
ASREVIEW_NOTES = {"include": "ASReview_relevant", "exclude": "ASReview_irrelevant"}
ASREVIEW_UNREAD = "ASReview_not_seen"

_SPELLINGS: dict[Verdict, str] = {
    "include": "1 yes y true t include included in relevant accept accepted ja oui si sí sim wahr vrai waar",
    "exclude": "0 no n false f exclude excluded out irrelevant reject rejected "
    "nein non nee falsch faux onwaar",
    "maybe": "maybe unsure uncertain unclear ?",
}
_VERDICTS = {word: verdict for verdict, words in _SPELLINGS.items() for word in words.split()}
_ZERO_DECIMALS = re.compile(r"[.,]0*$")
_MARK = re.compile(
    r"(?:<p>)?ASReview_(?P<asreview>relevant|irrelevant|not_seen)(?:</p>)?"
    r"|RAYYAN-INCLUSION: ?\{(?P<rayyan>[^{}]*)\}"
    r"|RAYYAN-EXCLUSION-REASONS:[^|]*"
    r"|^Exclusion reason: (?P<covidence>[^;]*);?"
    rf"|^{OWN_NOTE} {DECISION_COLUMN}: (?P<own>.*)"
    rf"|^{OWN_NOTE} [^:]{{1,200}}: .*"
)
_RAYYAN_VOTE = re.compile(r'"([^"]+)" ?(?:=>|=&gt;|:) ?"(\w+)"')


def parse_verdict(text: str) -> Verdict | None:
    word = _ZERO_DECIMALS.sub("", text.strip().lower())
    return "exclude" if word == "not relevant" else _VERDICTS.get(word)


def take_labels(notes: list[str]) -> tuple[list[str], dict[str, Verdict]]:
    """The notes without any mark that gives a decision away, and the decisions by reviewer."""
    kept: list[str] = []
    labels: dict[str, Verdict] = {}
    for note in notes:
        for mark in _MARK.finditer(note):
            unnamed = mark["asreview"] or mark["own"] or ("exclude" if mark["covidence"] else "")
            votes = _RAYYAN_VOTE.findall(mark["rayyan"] or "") or [("", unnamed)]
            labels |= {reviewer: verdict for reviewer, word in votes if (verdict := parse_verdict(word))}
        rest, marks = _MARK.subn("", note)
        if marks:
            rest = " | ".join(part.strip() for part in rest.split("|") if part.strip(" ;"))
        if rest:
            kept.append(rest)
    return kept, labels
