"""The job that gives each waiting file to its report, or says why it could not."""

from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from citations import readers
from citations.duplicates.spelling import fold, squeeze
from citations.errors import ReadError
from citations.pdfs import reading
from citations.pdfs.matching import Match, Matcher
from citations.readers.packed import Unpacker, user_files
from citations.record import Record
from jobs.runner import Run
from reviews import uploads
from reviews.changes import locked
from reviews.clusters import in_review
from reviews.models import Review
from reviews.records import to_record
from screening.full_text import loose, retrieving
from screening.models import LoosePdf
from screening.voting import standings

Cause = LoosePdf.Cause
LISTS = (".ris", ".xml", ".bib", ".txt")  # what EndNote and Zotero export beside their files


def match_pdfs(run: Run, review_id: int) -> dict[str, int] | None:
    review = Review.objects.filter(id=review_id, deleted=None).first()
    if review is None:
        return None
    waiting = review.loose_pdfs.filter(cause=Cause.WAITING).select_related("member").order_by("id")
    for packed in waiting.filter(path__iendswith=".zip"):
        run.report(0, f"Unpacking {packed.name}")
        _unpack(run, packed)
    reports = {each.id: to_record(each) for each in standings.included(review)}
    matcher, files = Matcher(reports), list(waiting.all())
    others = [file for file in files if not (file.path.lower().endswith(".pdf") or _is_pdf(file))]
    links = _links([file for file in others if file.path.lower().endswith(LISTS)], reports)
    pdfs, tally, unsure = [file for file in files if file not in others], Counter[str](), []
    for done, file in enumerate(pdfs):
        run.report(done / len(pdfs), f"Reading PDF {done + 1:,} of {len(pdfs):,}")
        match, cause = _read(file, matcher)
        linked = _linked_report(file, links)
        if match.sure and linked in (None, match.sure):
            tally[_place(run, file, match.sure, cause, match.suggested)] += 1
        else:
            unsure.append((file, match, cause, linked))
    # After the others, so that a supplement of the same record does not take the paper's place.
    for file, match, cause, linked in unsure:
        agrees = cause == Cause.SCANNED or (not match.sure and match.suggested[:1] == [linked])
        suggested = list(dict.fromkeys(filter(None, [linked, *match.suggested])))
        cause = Cause.DOUBTFUL if suggested and cause == Cause.UNMATCHED else cause
        tally[_place(run, file, linked if agrees else None, cause, suggested)] += 1
    with run.publishing():
        loose.forget(others)
    return {**tally, "other_files": len(others)}


def _path(file: LoosePdf) -> Path:
    return file.review.upload_folder / file.sha256


def _is_pdf(file: LoosePdf) -> bool:
    with suppress(FileNotFoundError), _path(file).open("rb") as content:
        return reading.is_pdf(content.read(reading.HEADER_WITHIN))
    return False


def _unpack(run: Run, packed: LoosePdf) -> None:
    unpacker = Unpacker(_path(packed).stat().st_size)
    try:
        with _path(packed).open("rb") as file, unpacker.open_zip(file) as archive:
            for member in user_files(archive):
                if member.filename.lower().endswith((".pdf", ".zip", *LISTS)):
                    with unpacker.extract(archive, member) as content:
                        content.seek(0)
                        sha256 = uploads.store(packed.review, iter(partial(content.read, 2**20), b""))
                    with run.publishing():
                        inner = loose.keep(packed.member, member.filename, sha256)
                        if inner.path.lower().endswith(".zip"):
                            LoosePdf.objects.filter(id=inner.id).update(cause=Cause.BAD_ZIP)
    except ReadError:
        with run.publishing():
            LoosePdf.objects.filter(id=packed.id).update(cause=Cause.BAD_ZIP)
    else:
        with run.publishing():
            loose.forget([packed])


def _read(file: LoosePdf, matcher: Matcher) -> tuple[Match, str]:
    """The match, and why the file stays loose if that is not sure."""
    nothing = Match(None, [])
    if not _is_pdf(file):
        return nothing, Cause.NOT_PDF
    if _path(file).stat().st_size > retrieving.MAX_PDF_BYTES:
        return nothing, Cause.TOO_LARGE
    try:
        match = matcher.match(reading.opening_lines(_path(file)))
    except reading.Unreadable as error:
        return nothing, Cause.LOCKED if isinstance(error, reading.Locked) else Cause.DAMAGED
    return match, Cause.UNMATCHED if match.has_text else Cause.SCANNED


def _links(lists: list[LoosePdf], reports: dict[int, Record]) -> list[tuple[str, int]]:
    """The attachments that a reference manager names, each with its report's id, or 0 if it has none."""
    by_name = defaultdict(set)
    for key, report in reports.items():
        for name in _names(report):
            by_name[name].add(key)
    links = []
    for file in lists:
        with suppress(ReadError):  # it is some other text or XML file
            for record in readers.read(_path(file)):
                if isinstance(record, Record) and "L1" in record.extra:
                    keys = next((by_name[name] for name in _names(record) if name in by_name), set())
                    key = next(iter(keys)) if len(keys) == 1 else 0
                    links += [(_folded(f"/{link}"), key) for link in record.extra["L1"]]
    return links


def _names(record: Record) -> list[tuple[object, ...]]:
    names = [("doi", record.doi), ("pmid", record.pmid), ("title", squeeze(fold(record.title)), record.year)]
    return [name for name in names if name[1]]


def _folded(path: str) -> str:
    # BibTeX puts a colon before each path.
    return unquote(path).replace("\\", "/").replace(":", "/").casefold()


def _linked_report(file: LoosePdf, links: list[tuple[str, int]]) -> int | None:
    """Many files are called "fulltext.pdf", so the folder counts where the upload kept it."""
    ending = "/" + "/".join(_folded(file.path).split("/")[-2:])
    keys = {key for link, key in links if ending in link}
    return keys.pop() or None if len(keys) == 1 else None


def _place(run: Run, file: LoosePdf, citation_id: int | None, cause: str, suggested: list[int]) -> str:
    """Returns "attached", "known" or "left"."""
    with run.publishing(), locked(file.member.review) as review:
        row = review.loose_pdfs.filter(id=file.id)
        if not row.exists() or review.full_texts.filter(in_review(), pdf_sha256=file.sha256).exists():
            row.delete()
            return "known"
        citation = standings.included(review).filter(id=citation_id or 0).first()
        if citation and not retrieving.report_of(citation).pdf_sha256:
            retrieving.attach_stored(file.member, citation, file.sha256, file.name)
            return "attached"
        row.update(cause=Cause.SECOND if citation else cause, suggested=suggested)
        return "left"
