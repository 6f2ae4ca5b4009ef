"""Whether two records are one publication: sure only with good support and no objection."""

from typing import NamedTuple

from citations.duplicates import agreement
from citations.duplicates.agreement import Titles, equal
from citations.duplicates.fingerprints import Fingerprint

_DISTINCTIVE_TITLE = 30  # characters; shorter ones, such as "Editorial", recur
_ARTICLE_PAGES = 3  # abstracts and letters share their pages with others
_LONGER_THAN_LETTERS = 5
_LONGEST_ARTICLE = 40  # pages; an abstract may be given those of its whole supplement
_FRONT_PAGES = 30  # where a column stands in every issue
_DAYS_IN_A_MONTH = 31
_HIGHEST_STRENGTH = Titles.EQUAL + 8
_KEPT_APART = "They match, but the review that exported them held them apart."
_REGISTRATIONS = "registration numbers"


class Judgement(NamedTuple):
    doubt: str  # why a person has to decide; empty for a sure match
    strength: int
    is_anchored: bool  # by a page or an identifier, and not by words alone


def judge(a: Fingerprint, b: Fingerprint) -> Judgement | None:
    """None for records that are plainly different publications."""
    if a.file != b.file and _is_same_text(a, b):
        return Judgement("", _HIGHEST_STRENGTH, is_anchored=False)
    title = agreement.titles(a.title, b.title)
    is_named = equal(a.doi, b.doi) or equal(a.pmid, b.pmid)
    is_anchored = bool(is_named or agreement.first_pages(a, b))
    if title < Titles.CLOSE and not (is_named or (is_anchored and _share_more_than_a_page(a, b))):
        return None
    pair = _Comparison(a, b, title)
    objections = pair.objections()
    if not objections and pair.is_supported():
        return Judgement(_KEPT_APART if were_kept_apart(a, b) else "", pair.strength(), is_anchored)
    if pair.is_worth_a_look(objections):
        return Judgement(pair.describe(objections), pair.strength(), is_anchored)
    return None


def _share_more_than_a_page(a: Fingerprint, b: Fingerprint) -> bool:
    """A quick way past the many papers that begin on the same page of different journals."""
    is_untitled = not (a.title and b.title)
    return bool(is_untitled or equal(a.last_page, b.last_page) or agreement.abstracts(a.abstract, b.abstract))


def _is_same_text(a: Fingerprint, b: Fingerprint) -> bool:
    """Word for word, and with more to it than "Editorial". In two files, it was exported twice."""
    says_enough = len(a.title) >= _DISTINCTIVE_TITLE or a.abstract or a.doi or a.pmid or a.registrations
    return bool(says_enough) and a._replace(file=b.file, exported_as=b.exported_as) == b


def were_kept_apart(a: Fingerprint, b: Fingerprint) -> bool:
    """Whether they are two citations of one Citesift export."""
    return a.file == b.file and equal(a.exported_as, b.exported_as) is False


def count_objections(a: Fingerprint, b: Fingerprint) -> int:
    """One objection may pass as a slip, so those that never may count twice."""
    objections = _Comparison(a, b, agreement.titles(a.title, b.title)).objections()
    return len(objections) + (_REGISTRATIONS in objections) + 2 * were_kept_apart(a, b)


class _Comparison:
    """Each field is True where the records agree, False where they differ and None where one is silent."""

    def __init__(self, a: Fingerprint, b: Fingerprint, title: Titles) -> None:
        self.a, self.b, self.title = a, b, title
        self.authors = agreement.authors(a, b)
        self.abstract = agreement.abstracts(a.abstract, b.abstract)
        self.journal = agreement.journals(a.journal, b.journal)
        self.page = agreement.first_pages(a, b)
        self.year = equal(a.year, b.year)
        self.volume = equal(a.volume, b.volume)
        self.issue = agreement.issues(a, b)
        self.doi = equal(a.doi, b.doi)
        self.pmid = equal(a.pmid, b.pmid)
        self.registration = agreement.registrations(a.registrations, b.registrations)

        self.identifier = self.doi or self.pmid
        self.years_apart = abs(a.year - b.year) if self.year is False else 0
        self.is_distinctive = min(len(a.title), len(b.title)) >= _DISTINCTIVE_TITLE
        self.is_from_a_meeting = a.is_meeting_abstract or b.is_meeting_abstract
        self.same_title = title >= Titles.MISSPELLED
        self.same_issue = self.volume and self.issue and self.year and (self.journal or self.is_distinctive)
        in_other_issue = self.issue is False or self.volume is False
        may_be_a_column = in_other_issue and a.first_page <= _FRONT_PAGES and not self.abstract
        same_start = self.page and not may_be_a_column
        same_range = same_start and a.last_page == b.last_page and (self.year or self.volume)
        self.shared_pages = min(a.page_count, b.page_count) if same_range else 0
        self.same_article_pages = self.shared_pages >= _ARTICLE_PAGES
        in_same_source = self.volume or (self.year and (self.journal or self.issue))
        self.same_place = same_start and (in_same_source or (self.same_article_pages and self.is_distinctive))

    def strength(self) -> int:
        fields = self.authors, self.abstract, self.journal, self.page, self.year, self.volume, self.identifier
        return self.title + sum(map(bool, fields))

    def is_supported(self) -> bool:
        """The less alike the titles, the more else has to agree."""
        is_untitled = not (self.a.title and self.b.title)
        if self.authors and (self.pmid or (self.doi and is_untitled and self.abstract)):
            return True
        # Sister abstracts may be a letter or two apart, as "male" and "female" are.
        is_misspelled = self.title == Titles.MISSPELLED and self.abstract and not self.is_from_a_meeting
        if (self.title == Titles.EQUAL or is_misspelled) and self._is_supported_by_words():
            return True
        if self.title >= Titles.CLOSE and self._is_an_article_without_its_pages():
            return True
        if self.title >= Titles.EXTENDED:
            return self._is_supported_by_place()
        if self.title == Titles.CLOSE:
            signs = self.abstract, self.same_place, self.identifier
            return bool(self.authors and (self.same_article_pages or sum(map(bool, signs)) > 1))
        is_translation = self.authors and self.doi and self.journal and self.same_article_pages
        return bool(is_translation and not is_untitled)

    def _is_an_article_without_its_pages(self) -> bool:
        """One record has a whole article's pages, so the two are not sister abstracts of a supplement."""
        is_article = _ARTICLE_PAGES <= self._longer_page_count() <= _LONGEST_ARTICLE
        if not (is_article and self.authors and self.page is None) or self.is_from_a_meeting:
            return False
        return bool(self.doi or (self.same_title and self.is_distinctive and self.journal and self.volume))

    def _is_supported_by_place(self) -> bool:
        if not (self.same_place or self.identifier):
            return bool(self.authors and self.same_issue and (self.same_title or self.abstract))
        if self.same_title:
            return bool(self.authors or self.is_distinctive or (self.same_place and self.journal))
        return bool(self.same_article_pages or self.abstract or (self.authors and self.abstract is None))

    def _is_supported_by_words(self) -> bool:
        """For records without pages: ahead of print, in online journals, or from trial registers."""
        in_same_journal = self.journal and self.year
        if not self.is_distinctive:
            return bool(self.abstract and (self.same_issue or (self.authors and in_same_journal)))
        if self.a.description == self.b.description:
            return bool(self.authors or self.abstract or in_same_journal)
        if self.authors:
            is_unopposed = self.volume or self.abstract is None
            is_in_volume = self.volume and (self.journal or (self.year and self.abstract))
            return bool(
                (self.journal and self.abstract)
                or (in_same_journal and is_unopposed)
                or is_in_volume
                or self._is_ahead_of_print()
            )
        return bool(in_same_journal and (self.abstract or self.same_issue))

    def _is_ahead_of_print(self) -> bool:
        """Online in one year, and in an issue of the same journal in the next."""
        early, late = sorted((self.a, self.b), key=lambda record: record.year)
        is_placed_later = late.volume and not (early.volume or early.first_page)
        is_an_article = late.page_count >= _ARTICLE_PAGES or late.has_article_number
        return bool(self.journal and self.years_apart == 1 and is_placed_later and is_an_article)

    def objections(self) -> list[str]:
        """The fields that differ, but for those that better evidence shows to be a database's slip."""
        # Databases sometimes give a conference abstract the DOI of its paper.
        is_elsewhere = [self.journal, self.volume, self.page].count(False) > 1
        is_named = self.identifier and (
            self.is_distinctive or self.same_place or self.same_article_pages or self.abstract
        )
        is_named = self.pmid or (is_named and not is_elsewhere)
        is_pinned = self.same_place and self.same_title and self.is_distinctive and self.authors
        is_placed = is_pinned or self.same_article_pages
        is_one_text = self.abstract and (self.same_place or is_named)
        # Letters and their reply share a title and a DOI, but have no abstracts.
        is_an_article = (
            self.a.abstract or self.b.abstract or self._longer_page_count() >= _LONGER_THAN_LETTERS
        )
        is_named_article = (
            is_named and is_an_article and self.title == Titles.EQUAL and self.page is not False
        )
        is_not_a_letter = (
            is_one_text
            or self.shared_pages >= _LONGER_THAN_LETTERS
            or (is_named_article and self.abstract is None)
        )
        is_apart = self.page is False or not (self.page or is_named)
        # Sister abstracts share a supplement's DOI, their authors and all but a word of their titles.
        may_be_sisters = self.title < Titles.EQUAL and not (self.pmid or self.same_article_pages)
        is_same_despite_pages = (
            self.page is False
            and (self.abstract or not may_be_sisters)
            and (is_named or self._is_page_a_slip())
        )
        differs = {
            "abstracts": self.abstract is False and may_be_sisters,
            "PubMed IDs": self.pmid is False,
            _REGISTRATIONS: self.registration is False
            and not (self.pmid or (self.doi and self.same_article_pages)),
            "DOIs": self.doi is False and not (self.pmid or (is_placed and self.volume)),
            "authors": self.authors is False and not (self.same_title and is_not_a_letter),
            "years": self.years_apart > 1 and not (is_named and self.same_place),
            "journals": self.journal is False and not (is_named or self.same_place or self.same_issue),
            "volumes": self.volume is False and not (is_named or (is_pinned and self.journal)),
            "issues": self.issue is False and not (is_named or is_placed),
            "pages": self.page is False and not is_same_despite_pages,
            "numbers or letters in the titles": self._numbers_differ()
            and not (self.pmid or self.same_article_pages),
            "kinds (one is an erratum, comment or reply)": self.a.is_notice != self.b.is_notice
            and not self.pmid,
            "kinds (one is a conference abstract)": is_apart and self._is_abstract_and_paper(),
        }
        return [name for name, found in differs.items() if found]

    def _longer_page_count(self) -> int:
        return max(self.a.page_count, self.b.page_count)

    def _is_page_a_slip(self) -> bool:
        a, b = self.a, self.b
        if not (self.journal and self.volume and self.year and self.authors) or self.title < Titles.EXTENDED:
            return False
        if self.is_from_a_meeting or self.issue is False or self.abstract is False:
            return False
        early, late = (a, b) if a.first_page < b.first_page else (b, a)
        if self.title == Titles.EQUAL and self.is_distinctive:
            # Papers in a series may share a title, but not their pages.
            is_within = (
                late.first_page < early.last_page or late.first_page == early.last_page >= late.last_page
            )
            is_online = early.first_page == 1 or a.has_article_number or b.has_article_number
            are_articles = [r.has_article_number or r.page_count >= _ARTICLE_PAGES for r in (early, late)]
            if (is_within and are_articles[0]) or (is_online and all(are_articles)):
                return True
        # Online page 1, or the day of the month, in place of the pages.
        is_placeless = early.first_page <= (1 if early.last_page else _DAYS_IN_A_MONTH)
        return bool(is_placeless and (self.issue or self.abstract))

    def _numbers_differ(self) -> bool:
        """As in "part 1" and "part 2". A title that only adds numbers has been extended."""
        fewer, more = sorted((self.a.numbers, self.b.numbers), key=len)
        return self.title != Titles.EQUAL and not (more.startswith(fewer) or more.endswith(fewer))

    def _is_abstract_and_paper(self) -> bool:
        if self.a.is_meeting_abstract == self.b.is_meeting_abstract:
            return False
        other = self.b if self.a.is_meeting_abstract else self.a
        return other.page_count >= _ARTICLE_PAGES or not (self.journal and self.year)

    def is_worth_a_look(self, objections: list[str]) -> bool:
        if self.title < Titles.CLOSE:
            is_untitled = not (self.a.title and self.b.title)
            is_one_place = self.same_article_pages or (self.same_place and (self.abstract or is_untitled))
            is_named = self.doi and (self.abstract or (self.authors and self.title) or is_untitled)
            return bool(self.pmid or (self.authors is not False and (is_one_place or is_named)))
        if self.same_place or self.identifier:
            return (self.is_distinctive or self.authors is not False) and len(objections) < 3
        is_a_column = (self.issue is False or self.volume is False) and self.journal and not self.abstract
        is_alike = self.authors or (self.is_distinctive and self.authors is None)
        return bool(is_alike) and not is_a_column and self.years_apart <= 1 and len(objections) < 2

    def describe(self, objections: list[str]) -> str:
        if self.title >= Titles.CLOSE:
            likeness = "The titles are the same" if self.title == Titles.EQUAL else "The titles are alike"
        else:
            likeness = "They share an identifier" if self.identifier else "They are on the same pages"
            objections = ["titles", *objections]
        if not objections:
            return f"{likeness}, but too little else is known to be sure."
        listed = " and ".join(filter(None, [", ".join(objections[:-1]), objections[-1]]))
        return f"{likeness}, but the {listed} differ."
