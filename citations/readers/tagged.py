"""What RIS, MEDLINE, Web of Science and EndNote text share: a tag and a value on each line."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TextIO

from citations import limits
from citations.readers.entry import Tags
from citations.readers.text import numbered_lines, too_long


@dataclass
class Draft:
    """The lines of a record that is being read."""

    line: int = 0
    fields: list[tuple[str, list[str]]] = field(default_factory=list)
    first_at: dict[str, int] = field(default_factory=dict)  # tag: its first index in `fields`
    gaps: list[tuple[int, int]] = field(
        default_factory=list
    )  # index and line of each field after a blank line
    size: int = 0

    def add(self, tag: str, lines: list[str]) -> None:
        self.first_at.setdefault(tag, len(self.fields))
        self.fields.append((tag, lines))

    def split_off(self, index: int, line: int) -> "Draft":
        rest = Draft(line)
        for tag, lines in self.fields[index:]:
            rest.add(tag, lines)
        del self.fields[index:]
        return rest


@dataclass(frozen=True)
class Syntax:
    # A line's tag and value, or None where it continues the field above.
    parse: Callable[[str, Draft], tuple[str, str] | None]
    start: str
    end: str | None
    titles: tuple[str, ...]
    # Whether this further line of this tag is a value of its own, such as the next keyword.
    is_next_value: Callable[[str, str], bool]


def read_tags(text: TextIO, syntax: Syntax) -> Iterator[tuple[Tags, str]]:
    """Each record's tags and place. Start and end tags may be missing; text between records is passed over."""
    for draft in _drafts(text, syntax):
        tags: Tags = {}
        for tag, lines in draft.fields:
            tags.setdefault(tag, []).append(" ".join(lines))
        if tags:
            yield tags, f"line {draft.line}"


def _drafts(text: TextIO, syntax: Syntax) -> Iterator[Draft]:
    draft, after_gap = Draft(), False
    for number, line in numbered_lines(text):
        line = line.rstrip()
        if not line:
            after_gap = True
            continue
        if parsed := syntax.parse(line, draft):
            tag, value = parsed
            if tag == syntax.end:
                yield draft
                draft = Draft()
                continue
            if after_gap and draft.fields:
                draft.gaps.append((len(draft.fields), number))
            if boundary := _boundary(draft, tag, number, syntax):
                following = draft.split_off(*boundary)
                yield draft
                draft = following
            draft.line = draft.line or number
            draft.add(tag, [value])
        elif draft.fields:
            tag, lines = draft.fields[-1]
            if syntax.is_next_value(tag, line):
                draft.add(tag, [line])
            else:
                lines.append(line)
        after_gap = False
        if draft.fields:
            draft.size += len(line)
            if draft.size > limits.MAX_RECORD_CHARS:
                raise too_long(draft.line)
    yield draft


def _boundary(draft: Draft, tag: str, line: int, syntax: Syntax) -> tuple[int, int] | None:
    """Where a new record began, if this tag shows that the last one ended without saying so."""
    if tag not in draft.first_at:
        return None
    seen_at = draft.first_at[tag]
    gap = draft.gaps[-1] if draft.gaps and draft.gaps[-1][0] > seen_at else None
    double_spaced = len(draft.gaps) >= len(draft.fields) > 1
    if tag == syntax.start:
        return gap if gap and seen_at and not double_spaced else (len(draft.fields), line)
    if tag in syntax.titles and not (double_spaced and syntax.start in draft.first_at):
        return gap
    return None
