"""Adding papers by their DOI or PMID, and saying which of them the search had found."""

import re
from dataclasses import dataclass

from django.db.models import Q

from citations.fields import parse_doi
from citations.services.service import Service
from common.errors import Refused
from lookups.kinds.task import ASKED_AT_ONCE, Search, Store
from reviews.batches import batched
from reviews.models import Citation, Import
from screening.library.doubts import ids_in_doubt

MOST_IDENTIFIERS = 2000
_PMID = re.compile(
    r"(?:pmid:?\s*|https?://\S*(?:pubmed\.ncbi\.nlm\.nih\.gov|/pubmed)/)?([1-9][0-9]{0,8})[/.]?", re.I
)
_NAMED_PMID = re.compile(r"\bpmid:?\s*([1-9][0-9]{0,8})\b", re.I)


@dataclass(frozen=True)
class Answer:
    identifier: str
    citation: Citation | None
    found_by_search: bool
    may_be_duplicate: bool


def identifiers_in(text: str) -> list[str]:
    """A line is a list of DOIs and PMIDs, or one reference that gives either."""
    found: list[str] = []
    for number, line in enumerate(text.splitlines(), 1):
        pieces = [
            piece
            for piece in re.split(r"[,;]?\s+|[,;](?=10\.|https?:|doi:|\d+(?:[,;]|$))", line.strip(" \t,;"))
            if piece
        ]
        dois = list(filter(None, map(parse_doi, pieces)))
        bare = [pmid[1] for piece in pieces if (pmid := _PMID.fullmatch(piece))]
        # In a reference, a bare number is a year or a page.
        own = dois + bare if len(dois) + len(bare) == len(pieces) else dois or _NAMED_PMID.findall(line)
        if pieces and not own:
            raise Refused(f"Line {number} has neither a DOI nor a PMID: “{line.strip()[:80]}”.")
        found += own
    if not 0 < len(set(found)) <= MOST_IDENTIFIERS or max(map(len, found)) > 300:
        raise Refused(f"Give between 1 and {MOST_IDENTIFIERS:,} DOIs or PMIDs.")
    return list(dict.fromkeys(found))


class Adding(Search):
    uses = ("pubmed", "europepmc", "openalex", "crossref")
    sends = "The DOIs and PMIDs that you paste"

    def plan(self) -> None:
        self.options["identifiers"] = identifiers_in(self.options.pop("text", ""))
        for name in self.allowed():
            self.add_steps(
                name, ({"wanted": some} for some in batched(self.options["identifiers"], ASKED_AT_ONCE))
            )

    def ask(self, service: Service, wanted: list[str]) -> Store:  # type: ignore[override]
        known = set(self.lookup.findings.filter(key__in=wanted).values_list("key", flat=True))
        left = [each for each in wanted if each not in known]
        works = service.by_identifiers(
            [each for each in left if not each.isdecimal()], [each for each in left if each.isdecimal()]
        )
        by_name = {
            name: work.record for work in reversed(works) for name in (work.record.doi, work.record.pmid)
        }
        return lambda: self.keep({each: by_name[each] for each in left if each in by_name})

    def finish(self) -> None:
        wanted = self.options["identifiers"]
        self.lookup.count("Not known to any service", len(wanted) - self.lookup.findings.count())
        # A paper that was named by its DOI and by its PMID is one record.
        papers = self.lookup.findings.values_list("id", "content__doi", "content__pmid")
        kept = {
            doi or pmid: finding_id for finding_id, doi, pmid in sorted(papers, key=lambda row: bool(row[2]))
        }
        self.lookup.findings.exclude(id__in=list(kept.values())).delete()
        self.import_findings("Papers known to the team", Import.SearchKind.OTHER, "\n".join(wanted)[:50_000])

    def answers(self) -> list[Answer]:
        """One for each paper, as the review stands now, so merges made since count."""
        records = self.review.citations.imported().defer("abstract")
        searched = records.exclude(source__search_kind=Import.SearchKind.OTHER)
        doubted = ids_in_doubt(self.review)
        answers: dict[int | str, Answer] = {}
        for wanted in batched(self.options["identifiers"], 400):
            named = list(records.filter(Q(doi__in=wanted) | Q(pmid__in=wanted)))
            ids = {each.pool_id for each in named}
            found = {each.pool_id for each in searched.filter(Q(id__in=ids) | Q(duplicate_of__in=ids))}
            # Where two citations have the identifier, the search's own answers for it.
            named.sort(key=lambda each: each.pool_id in found)
            pool_ids = {name: each.pool_id for each in named for name in (each.doi, each.pmid)}
            citations = records.in_bulk(ids)
            for name in wanted:
                own = pool_ids.get(name, 0)
                answers.setdefault(
                    own or name, Answer(name, citations.get(own), own in found, own in doubted)
                )
        return list(answers.values())
