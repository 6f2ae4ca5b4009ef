"""Studies: the reports that belong together, and the pairs that may."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from django.db.models.functions import Coalesce

from citations.studies import likely_pairs, study_label
from reviews.changes import locked, log
from reviews.models import Citation, Member, Review
from reviews.records import to_record
from screening.full_text import retrieving
from screening.voting.outcomes import State, reports
from screening.voting.retractions import notices_of


@dataclass(frozen=True)
class Study:
    name: str
    reports: list[Citation]  # the earliest first, each with its `state`, `reason` and `retraction`


@dataclass(frozen=True)
class Suggestion:
    first: Citation
    second: Citation
    ground: str

    @property
    def both(self) -> tuple[Citation, Citation]:
        return self.first, self.second


def studies_in(review: Review, state: str) -> list[Study]:
    """By name. A study that nobody has named is called after its first author and year."""
    found = reports(review).filter(state=state).select_related("full_text")
    grouped, notices = defaultdict(list), notices_of(review)
    for citation in sorted(found, key=lambda each: (each.year or 9999, each.id)):
        citation.retraction = notices.get(citation.id)
        grouped[study_of(citation) or citation.id].append(citation)
    taken = {name.casefold() for name in retrieving.study_names(review)}
    labels = {key: study_label(to_record(own[0])) for key, own in grouped.items() if isinstance(key, int)}
    all_labels = list(labels.values())
    for key, label in labels.items():
        if all_labels.count(label) > 1 or label.casefold() in taken:
            labels[key] = _unused(label, taken, start=1)
            taken.add(labels[key].casefold())
    named = [Study(labels[key] if isinstance(key, int) else key, own) for key, own in grouped.items()]
    return sorted(named, key=lambda study: study.name.casefold())


def study_of(citation: Citation) -> str:
    return citation.full_text.study if hasattr(citation, "full_text") else ""


def _unused(label: str, taken: Iterable[str], start: int = 0) -> str:
    """With a letter after the year where it needs one: "Smith 2019a"."""
    endings = ("" if n == 0 else chr(ord("a") + n - 1) if n <= 26 else f"-{n}" for n in count(start))
    return next(label + ending for ending in endings if (label + ending).casefold() not in taken)


def suggestions(review: Review) -> list[Suggestion]:
    open_reports = reports(review).exclude(state=State.EXCLUDED).select_related("full_text")
    by_id = {citation.id: citation for citation in open_reports}

    def group(citation_id: int) -> object:
        return study_of(by_id[citation_id]) or citation_id

    apart = review.separate_studies.values_list(
        *(Coalesce(f"{side}__duplicate_of", side) for side in ("first", "second"))
    )
    answered = {frozenset(map(group, pair)) for pair in apart if by_id.keys() >= set(pair)}
    found = []
    for pair, ground in sorted(likely_pairs({key: to_record(each) for key, each in by_id.items()}).items()):
        groups = frozenset(map(group, pair))
        if len(groups) == 2 and groups not in answered:
            answered.add(groups)
            found.append(Suggestion(by_id[pair[0]], by_id[pair[1]], ground))
    return found


def join(member: Member, first: Citation, second: Citation) -> str:
    """Makes one study of these two and of all that is linked to either. Returns its name."""
    with locked(member.review) as review:
        names = [name for each in (first, second) if (name := retrieving.report_of(each).study)]
        taken = {name.casefold() for name in retrieving.study_names(review)}
        earliest = min(first, second, key=lambda each: each.year or 9999)
        name = names[0] if names else _unused(study_label(to_record(earliest)), taken)
        for citation in {first, second, *reports(review).filter(full_text__study__in=names)}:
            retrieving.set_study(member, citation, name)
    return name


def keep_apart(member: Member, first: Citation, second: Citation) -> None:
    with locked(member.review) as review:
        if review.separate_studies.get_or_create(first=first, second=second)[1]:
            log(
                member,
                "full_text.separate",
                f"Said that citations {first.id} and {second.id} are two studies.",
            )
