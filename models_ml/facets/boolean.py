"""Turns a Boolean search into facets: one for each group that it joins with AND."""

import re
from collections import deque
from itertools import chain, product

from models_ml.facets.dialects import NO_TERM, OPERATOR, REFERENCE, numbered_lines
from models_ml.facets.facet import MAX_FACETS, MAX_TERMS, Facet, FacetError

MAX_CHARACTERS = 50_000
MAX_DEPTH = 100
MAX_TERM_LENGTH = 200
MAX_NAME_LENGTH = 40

NEAR = r"(?:adj\d*|(?:near|next|pre|w)/\d+|(?-i:NEAR|NEXT))"
TOKEN = re.compile(rf'("[^"]*"{NO_TERM}?|[()]|(?<![^ )"])(?:{OPERATOR}|{NEAR})(?![^ ("]))', re.IGNORECASE)

Group = tuple[str, ...]  # terms of which any will do
Groups = list[Group]  # groups that must all be present


def parse_boolean(text: str) -> list[Facet]:
    """OR binds before AND. What follows NOT is left out. Terms that must be near become phrases."""
    if len(text) > MAX_CHARACTERS:
        raise FacetError(f"The search is longer than {MAX_CHARACTERS:,} characters.")
    lines = numbered_lines(text)
    results: dict[int, Groups] = {}
    groups: Groups = []
    for number, line in lines.items():
        try:
            results[number] = groups = _Line(line, results).parse()
        except FacetError as error:
            raise FacetError(f"Line {number}: {error}" if len(lines) > 1 else str(error)) from None
    if not groups:
        raise FacetError("The search holds no terms.")
    if len(groups) > MAX_FACETS:
        raise FacetError(
            f"The search joins {len(groups)} groups with AND; at most {MAX_FACETS} can be facets."
        )
    return _named(groups)


class _Line:
    def __init__(self, text: str, earlier: dict[int, Groups]) -> None:
        if text.count('"') % 2:
            raise FacetError("A quotation mark is not closed.")
        self.tokens = deque(token.strip() for token in TOKEN.split(text) if re.search(r"[\w()]", token))
        self.earlier = earlier

    def parse(self) -> Groups:
        groups = self._all_of(0) if self.tokens else []
        if self.tokens:
            raise FacetError("A closing bracket has no opening one.")
        return groups

    def _all_of(self, depth: int) -> Groups:
        groups = self._any_of(depth)
        while self.tokens and self.tokens[0] != ")":
            self._take("and")  # also implied between neighbours
            if self._take("not"):
                self._any_of(depth)
            else:
                groups = list(dict.fromkeys(groups + self._any_of(depth)))
        return groups

    def _any_of(self, depth: int) -> Groups:
        options = [self._near(depth)]
        while self._take("or"):
            if self.tokens and self.tokens[0] != ")":
                options.append(self._near(depth))
        return options[0] if len(options) == 1 else _one_group(list(chain(*chain(*options))))

    def _near(self, depth: int) -> Groups:
        groups = self._operand(depth)
        while self._take(NEAR):
            before, after = list(chain(*groups)), list(chain(*self._operand(depth)))
            if len(before) * len(after) <= MAX_TERMS // 10:
                groups = _one_group([" ".join(pair) for pair in product(before, after)])
            else:
                groups = _one_group(before + after)
        return groups

    def _operand(self, depth: int) -> Groups:
        if not self.tokens:
            raise FacetError("A term is missing at the end.")
        token = self.tokens.popleft()
        if token == "(":
            return self._bracket(depth + 1)
        if re.fullmatch(rf"\)|{OPERATOR}|{NEAR}", token, re.IGNORECASE):
            raise FacetError(f"A term is missing before {token}.")
        if re.fullmatch(REFERENCE, token) and (self.earlier or token.startswith("#")):
            return self._earlier_line(int(token.lstrip("#S ")))
        if NO_TERM in token:
            return []
        return _one_group([" ".join(token.strip('"+,;. ').split())])

    def _bracket(self, depth: int) -> Groups:
        if depth > MAX_DEPTH:
            raise FacetError(f"Brackets are nested more than {MAX_DEPTH} deep.")
        groups = self._all_of(depth)
        if not self._take(r"\)"):
            raise FacetError("A bracket is not closed.")
        return groups

    def _earlier_line(self, number: int) -> Groups:
        if number not in self.earlier:
            raise FacetError(f"There is no earlier line {number}. Paste all the lines with their numbers.")
        return self.earlier[number]

    def _take(self, pattern: str) -> bool:
        found = bool(self.tokens and re.fullmatch(pattern, self.tokens[0], re.IGNORECASE))
        if found:
            self.tokens.popleft()
        return found


def _one_group(terms: list[str]) -> Groups:
    distinct: dict[str, str] = {}
    for term in terms:
        distinct.setdefault(term.casefold(), term)
    if len(distinct) > MAX_TERMS:
        raise FacetError(f"A group has more than {MAX_TERMS:,} terms.")
    if any(len(term) > MAX_TERM_LENGTH for term in distinct):
        raise FacetError(f"A term is longer than {MAX_TERM_LENGTH} characters. Is an OR missing?")
    return [tuple(distinct.values())] if distinct else []


def _named(groups: Groups) -> list[Facet]:
    """Each after its first term."""
    facets: list[Facet] = []
    for number, terms in enumerate(groups, 1):
        name = re.sub(r"[*?]", "", terms[0])[:MAX_NAME_LENGTH].strip()
        name = name[:1].upper() + name[1:]
        taken = any(facet.name == name for facet in facets)
        facets.append(Facet(f"{name} {number}" if taken else name, terms))
    return facets
