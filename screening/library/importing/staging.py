"""Storing and matching a file's records while they are still hidden from the review."""

import shutil
from collections import Counter
from pathlib import Path

import numpy as np

from citations.errors import ReadError
from citations.readers import cut
from citations.readers.entry import built
from citations.readers.layouts import Tables
from citations.readers.parcels import parcels
from jobs.models import State
from jobs.runner import JobError, Run
from models_ml.files import DamagedFile, load_arrays, save_arrays
from reviews.batches import analyse, batched, insert, reserve_ids
from reviews.models import Citation, Import, SkippedEntry
from screening.library.importing import sifting
from screening.library.importing.matching import match
from screening.library.importing.parts import STORING_SHARE, Part, folder_of, parts_of

PLANNED_BY = "reviews_citation (id, review_id, source_id, duplicate_of_id, lot)"
COUNTS = ("records", "duplicates", "without_abstract", "skipped", "labelled")


def stage(run: Run, source: Import) -> bool:
    """Sets `source.staged`. False if it is to be called again first, once its child jobs have ended."""
    path = folder_of(source) / f"job-{run.job.id}"
    counts = _noted(run, path) or _note(run, path, {"parts": _share_out(run, source)})
    parts = parts_of(source, counts["parts"])
    for step, outcome in ((_prepare_matching, "prepared"), (_join, "duplicates")):
        if outcome not in counts and not _awaits_children(run):
            # Should the step be interrupted, or find a part's files deleted, the next try starts afresh.
            path.unlink(missing_ok=True)
            counts = _note(run, path, counts | step(run, source, parts))
        if outcome not in counts:
            return False
    if _awaits_children(run):
        return False
    vars(source).update({name: counts[name] for name in COUNTS}, staged=True)
    analyse(source.records, PLANNED_BY)
    with run.publishing():
        source.save(update_fields=["staged", *COUNTS])
    shutil.rmtree(folder_of(source), ignore_errors=True)
    return True


def discard(source: Import) -> None:
    """Remove what an unfinished try has stored."""
    source.skipped_entries.all().delete()
    # Newest first, since a duplicate points to an earlier record.
    for ids in batched(list(source.citations.order_by("-id").values_list("id", flat=True))):
        Citation.objects.filter(id__in=ids).only("id").delete()
    shutil.rmtree(folder_of(source), ignore_errors=True)
    vars(source).update(dict.fromkeys(COUNTS, 0))


def _note(run: Run, path: Path, counts: dict[str, int]) -> dict[str, int]:
    noted = {**counts, "children": run.job.children.count()}
    save_arrays(path, {name: np.array(count) for name, count in noted.items()})
    return counts


def _noted(run: Run, path: Path) -> dict[str, int]:
    """How far this job had come when it last waited. Nothing if a child has failed and been removed since."""
    try:
        counts = {name: int(count) for name, count in load_arrays(path).items()}
    except DamagedFile:
        return {}
    return counts if counts.pop("children") == run.job.children.count() else {}


def _awaits_children(run: Run) -> bool:
    return run.job.children.exclude(state=State.DONE).exists()


def _start_afresh(run: Run, source: Import) -> None:
    with run.publishing():
        run.job.children.all().delete()  # one that is running loses its lease, and can store no more
    discard(source)


def _share_out(run: Run, source: Import) -> int:
    """Cuts the file into parts, and stores the last one itself. Returns their number."""
    _start_afresh(run, source)
    tables, shares, entries_so_far = Tables(source.columns or {}), [0.0], 0
    entries = cut(source.path, name=source.file_name, tables=tables, progress=shares.append)
    try:
        for number, (parcel, is_last) in enumerate(parcels(entries)):
            part, ids = Part(source, number), reserve_ids(Citation, len(parcel))
            entries_so_far += len(parcel)
            if is_last:
                part.store(run, map(built, parcel), ids)
                break
            part.write_parcel(parcel, ids)
            with run.publishing():
                run.spawn(
                    "import_part",
                    import_id=source.id,
                    number=number,
                    share=shares[-1],
                    entries_so_far=entries_so_far,
                )
            run.let_another_pass()
    except ReadError as error:
        _start_afresh(run, source)
        raise JobError(str(error)) from error
    finally:
        source.tables = tables.found
        source.save(update_fields=["tables"])
    return number + 1


def _prepare_matching(run: Run, source: Import, parts: list[Part]) -> dict[str, int]:
    if source.purpose == Import.Purpose.SCREEN:
        analyse(sum(len(part.ids_and_keys()[0]) for part in parts), PLANNED_BY)
        run.renew(progress=STORING_SHARE, message="Looking for duplicates")
        sifting.share_out(run, source, parts)
    return {"prepared": True}


def _join(run: Run, source: Import, parts: list[Part]) -> dict[str, int]:
    """Matches the parts with each other and with the review. Returns the import's counts."""
    total: Counter[str] = Counter()
    for part in parts:
        counts, skipped = part.counts_and_skipped()
        total += counts
        for rows in batched(skipped):
            with run.publishing():
                insert(SkippedEntry, [row | {"source_id": source.id} for row in rows])
    if source.purpose == Import.Purpose.SCREEN:
        total["duplicates"] = match(run, source, parts)
    elif not total["labelled"]:
        discard(source)
        raise JobError(
            f"{source.file_name} holds no labels, so it cannot train the model. Add a “label” column, "
            "or say that its records were all included or all excluded."
        )
    return {name: total[name] for name in COUNTS}
