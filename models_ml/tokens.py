"""Text into words, alike for every script."""

import unicodedata
from collections.abc import Iterable

import regex

# These scripts put no space between words (or, in Korean, between a word and its endings).
# Each character stands as a word, so that pairs of words catch the real ones.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]+", regex.VERSION1)
UNSPACED_GAP = regex.compile(rf"(?<=[{UNSPACED}]\p{{M}}*) (?=[{UNSPACED}])")
ACCENTS = regex.compile("[\u0300-\u036f]")
PLAIN_LETTERS = bytes(ord(c.lower() if c.isalnum() else " ") for c in map(chr, range(128))) + bytes(
    range(128, 256)
)


def fold(text: str) -> str:
    """Without case, accents or typographic variants."""
    return unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold())


def split_words(text: str) -> list[str]:
    """The folded words of a text. Only the pieces that are not ASCII take the slow way."""
    pieces = text.encode(errors="replace").translate(PLAIN_LETTERS).decode().split()
    if text.isascii():
        return pieces
    words = []
    for piece in pieces:
        if piece.isascii():
            words.append(piece)
        else:
            words.extend(map(fold, WORD.findall(piece)))
    return words


def join_words(words: Iterable[str]) -> str:
    return UNSPACED_GAP.sub("", " ".join(words))
