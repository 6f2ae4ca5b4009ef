"""XML, parsed a record at a time. The parser never sees a DTD, so it can expand or fetch no entity."""

import re
from collections.abc import Callable, Iterator
from typing import TextIO
from xml.etree.ElementTree import Element, ParseError, fromstring

from citations.readers.entry import Entry, Tags, build
from citations.readers.text import pieces
from citations.record import Skipped

# EndNote writes control characters, which XML forbids.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x1?[0-9A-Fa-f]|[12]?[0-9]|3[01]);")
_WRAPPER = '<wrapper xmlns:mml="mml" xmlns:xlink="xlink" xmlns:xsi="xsi">{}</wrapper>'


def read_xml(text: TextIO, element_name: str, to_tags: Callable[[Element], Tags]) -> Iterator[Entry]:
    end_tag = re.compile(rf"</{element_name}\s*>")
    for number, (line, piece) in enumerate(pieces(text, re.compile(rf"<{element_name}[\s>]")), 1):
        place = f"record {number}, line {line}"
        end = end_tag.search(piece)
        if not end:
            yield Skipped(place, "It is cut short: its XML has no end tag.")
            continue
        try:
            element = fromstring(_WRAPPER.format(_CONTROL.sub(" ", piece[: end.end()])))[0]
        except ParseError as error:
            yield Skipped(place, f"Its XML is damaged ({error.msg.partition(':')[0]}).")
        else:
            yield build(to_tags(element), place)


def text_of(element: Element) -> str:
    return "".join(element.itertext())


def texts(element: Element, paths: str) -> list[str]:
    """The texts at the first of these paths that has any."""
    for path in paths.split():
        if found := [text for child in element.iterfind(path) if (text := text_of(child).strip())]:
            return found
    return []
