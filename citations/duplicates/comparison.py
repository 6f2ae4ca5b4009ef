"""Whether two records are one publication: sure only with good support and no objection."""

from typing import NamedTuple

from citations.duplicates import agreement
from citations.duplicates.agreement import Titles, equal
from citations.duplicates.fingerprints import Fingerprint

_DISTINCTIVE_TITLE = 30  # characters; shorter ones, such as "Editorial", recur
_ARTICLE_PAGES = 3  # abstracts and letters share their pages with others
_LONGER_THAN_LETTERS = 5
_DAYS_IN_A_MONTH = 31


class Judgement(NamedTuple):
    doubt: str  # why a person has to decide; empty for a sure match
    strength: int
    is_anchored: bool  # by a page or an identifier, and not by words alone


def judge(a: Fingerprint, b: Fingerprint) -> Judgement | None:
    """None for records that are plainly different publications."""
    title = agreement.titles(a.title, b.title)
    if title < Titles.CLOSE and not (
        equal(a.doi, b.doi) or equal(a.pmid, b.pmid) or agreement.first_pages(a, b)
    ):
        return None
    pair = Comparison(a, b, title)
    objections = pair.objections()
    if not objections and pair.is_supported():
        doubt = ""
    elif pair.is_worth_a_look(objections):
        doubt = pair.describe(objections)
    else:
        return None
    return Judgement(doubt, pair.strength(), bool(pair.page or pair.identifier))


def count_objections(a: Fingerprint, b: Fingerprint) -> int:
    return len(Comparison(a, b, agreement.titles(a.title, b.title)).objections())


class Comparison:
    def __init__(self, a: Fingerprint, b: Fingerprint, title: Titles) -> None:
        self.a, self.b, self.title = a, b, title
        self.authors = agreement.authors(a.authors, b.authors)
        self.abstract = agreement.abstracts(a.abstract, b.abstract)
        self.journal = agreement.journals(a.journal, b.journal)
        self.page = agreement.first_pages(a, b)
        self.year, self.volume = equal(a.year, b.year), equal(a.volume, b.volume)
        self.issue = equal(a.issue, b.issue)
        self.doi, self.pmid = equal(a.doi, b.doi), equal(a.pmid, b.pmid)
        self.identifier = self.doi or self.pmid
        self.years_apart = abs(a.year - b.year) if self.year is False else 0
        self.is_distinctive = min(len(a.title), len(b.title)) >= _DISTINCTIVE_TITLE
        self.same_title = title >= Titles.MISSPELLED
        self.same_place = self.page and (self.volume or (self.year and (self.journal or self.issue)))
        self.same_issue = self.journal and self.volume and self.year and self.issue
        ends_alike = self.same_place and a.last_page == b.last_page
        self.shared_pages = min(a.page_count, b.page_count) if ends_alike else 0

    def strength(self) -> int:
        fields = self.authors, self.abstract, self.journal, self.page, self.year, self.volume, self.identifier
        return self.title + sum(map(bool, fields))

    def is_supported(self) -> bool:
        """The less alike the titles, the more else has to agree."""
        if self.authors and (
            self.pmid or (self.doi and self.abstract and not (self.a.title and self.b.title))
        ):
            return True
        if self.title >= Titles.EXTENDED:
            return self._is_supported_by_place() or (
                self.title == Titles.EQUAL and self._is_supported_by_words()
            )
        if self.title == Titles.CLOSE:
            is_article = self.shared_pages >= _ARTICLE_PAGES
            is_one_text = self.abstract and (self.same_place or self.identifier)
            return bool(self.authors and (is_article or is_one_text or (self.same_place and self.identifier)))
        return False

    def _is_supported_by_place(self) -> bool:
        if self.same_title and (self.same_place or self.identifier):
            return bool(
                self.authors or self.is_distinctive or (self.same_place and (self.journal or self.issue))
            )
        if self.same_place or self.identifier:
            return bool(self.authors or self.abstract or self.shared_pages >= _ARTICLE_PAGES)
        return bool(self.authors and self.same_issue and (self.same_title or self.abstract))

    def _is_supported_by_words(self) -> bool:
        """For records without pages: ahead of print, in online journals, or from trial registers."""
        if not self.is_distinctive:
            return bool(self.abstract and (self.same_issue or (self.authors and self.year and self.journal)))
        if self.a == self.b:
            return bool(self.authors or self.abstract or (self.year and self.journal))
        if self.authors:
            return bool(
                self.journal and (self.abstract or (self.year and (self.volume or self.abstract is None)))
            )
        return bool(self.journal and self.year and (self.abstract or self.same_issue))

    def objections(self) -> list[str]:
        a, b = self.a, self.b
        is_article = self.shared_pages >= _ARTICLE_PAGES
        is_named = self.identifier and (self.is_distinctive or self.page or self.abstract)
        # One field may be wrong where all the others place the same title on the same page.
        is_pinned = self.same_place and self.same_title and self.is_distinctive and self.authors
        is_one_text = self.shared_pages >= _LONGER_THAN_LETTERS or (
            self.abstract and (self.same_place or is_named)
        )
        differs = {
            "PubMed IDs": self.pmid is False,
            "DOIs": self.doi is False and not (self.pmid or (self.volume and (is_pinned or is_article))),
            "authors": self.authors is False and not (self.same_title and is_one_text),
            "years": self.years_apart > 1 and not (is_named and self.same_place),
            "journals": self.journal is False and not (self.same_place or is_named),
            "volumes": self.volume is False and not (is_named or (is_pinned and self.journal)),
            "issues": self.issue is False and not (is_named or is_article or (is_pinned and self.volume)),
            "pages": self.page is False and not (is_named or self._is_page_a_slip()),
            "numbers in the titles": self._numbers_differ() and not (is_article or self.pmid),
            "kinds (one is an erratum, comment or reply)": a.is_notice != b.is_notice and not self.pmid,
            "kinds (one is a conference abstract)": self._is_abstract_and_paper()
            and not (self.page or is_named),
        }
        return [name for name, found in differs.items() if found]

    def _is_page_a_slip(self) -> bool:
        """A misprint within one range, or the day of the month or online page 1 in place of the pages."""
        a, b = self.a, self.b
        if not (
            self.journal and self.volume and self.year and self.authors and self.title >= Titles.EXTENDED
        ):
            return False
        if a.is_meeting_abstract or b.is_meeting_abstract or self.issue is False or self.abstract is False:
            return False
        overlap = min(a.last_page, b.last_page) > max(a.first_page, b.first_page)
        is_placeless = any(
            r.first_page == 1 or (r.first_page <= _DAYS_IN_A_MONTH and not r.last_page) for r in (a, b)
        )
        return overlap or bool(is_placeless and (self.issue or self.abstract))

    def _numbers_differ(self) -> bool:
        """As in "part 1" and "part 2". A title that only adds numbers has been extended."""
        a, b = self.a.numbers, self.b.numbers
        return self.title != Titles.EQUAL and not (
            a.startswith(b) or b.startswith(a) or a.endswith(b) or b.endswith(a)
        )

    def _is_abstract_and_paper(self) -> bool:
        if self.a.is_meeting_abstract == self.b.is_meeting_abstract:
            return False
        other = self.b if self.a.is_meeting_abstract else self.a
        return other.page_count >= _ARTICLE_PAGES or not (self.journal and self.year)

    def is_worth_a_look(self, objections: list[str]) -> bool:
        if self.title < Titles.CLOSE:
            is_untitled = not (self.a.title and self.b.title)
            is_one_place = self.shared_pages >= _ARTICLE_PAGES or (
                self.same_place and (self.abstract or is_untitled)
            )
            is_named = self.doi and (self.abstract or (self.authors and self.title) or is_untitled)
            return bool(self.pmid or (self.authors is not False and (is_one_place or is_named)))
        if self.same_place or self.identifier:
            return bool(self.is_distinctive or self.authors is not False) and len(objections) < 3
        is_alike = self.authors or (self.is_distinctive and self.authors is None)
        return bool(is_alike) and self.years_apart <= 1 and len(objections) < 2

    def describe(self, objections: list[str]) -> str:
        if self.title >= Titles.CLOSE:
            likeness = "The titles are the same" if self.title == Titles.EQUAL else "The titles are alike"
        else:
            likeness = "They share an identifier" if self.identifier else "They are on the same pages"
            objections = ["titles", *objections]
        if not objections:
            return f"{likeness}, but too little else is known to be sure."
        return f"{likeness}, but the {' and '.join(objections)} differ."
