"""One spelling for text that databases write with or without accents, markup and Greek letters."""

import html
import re
import string
import unicodedata

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau "
    "upsilon phi chi psi omega"
)
_SPELLED_OUT = {ord("α") + index: name for index, name in enumerate(_GREEK.split())} | str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_MARKUP = re.compile(r"</?[a-zA-Z]{1,10}>")
_PUNCTUATION = (string.punctuation + string.whitespace).encode()
_WORD = re.compile(r"[^\W_]+")


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


def fold(text: str) -> str:
    if "&" in text:
        text = html.unescape(text).replace("&", " and ")
    if "<" in text:
        text = _MARKUP.sub("", text)
    return text.lower() if text.isascii() else without_accents(text).casefold().translate(_SPELLED_OUT)


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def squeeze(text: str) -> str:
    """Letters and digits only."""
    if text.isascii():
        return text.encode().translate(None, _PUNCTUATION).decode()
    return "".join(words(text))
