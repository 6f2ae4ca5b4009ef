"""The records of the imported files, and the merges that make several of them one citation."""

import random

from django.db import models
from django.db.models import Q
from django.utils import timezone

from reviews.models.imports import Import
from reviews.models.review import AppendOnly, Member, Review


def draw_lot() -> int:
    return random.getrandbits(31)


# The condition of `CitationQuerySet.pool`, for plain SQL on the table of citations.
IN_POOL = f"""duplicate_of_id IS NULL AND (
    SELECT state = '{Import.State.DONE}' AND purpose = '{Import.Purpose.SCREEN}'
    FROM reviews_import WHERE reviews_import.id = source_id)"""


class CitationQuerySet(models.QuerySet["Citation"]):
    def imported(self) -> "CitationQuerySet":
        """Every source record of the search, duplicates too."""
        return self.filter(source__state=Import.State.DONE, source__purpose=Import.Purpose.SCREEN)

    def pool(self) -> "CitationQuerySet":
        """The citations to screen: one per publication."""
        return self.imported().filter(duplicate_of=None)


class Citation(models.Model):
    """One record of one import. `duplicate_of` follows from the merges: see `reviews.clusters`."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="citations", db_index=False)
    source = models.ForeignKey(Import, models.CASCADE, related_name="citations")
    duplicate_of = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, related_name="merged", db_index=False
    )
    lot = models.PositiveIntegerField(
        default=draw_lot, help_text="A lasting random number, for random choices."
    )
    has_abstract = models.BooleanField()
    edited = models.BooleanField(
        default=False, help_text="A person set its abstract, so merges leave that be."
    )
    title_edited = models.BooleanField(default=False)
    year = models.SmallIntegerField(null=True)
    match_keys = models.BinaryField(help_text="Hashes by which a later import finds its possible duplicates.")

    # SQLite reads a row from the front, so the long columns come last.
    place = models.TextField(blank=True)
    labels = models.JSONField(default=dict, help_text="The decisions that its file held, by reviewer.")
    marks = models.JSONField(default=dict, help_text="What else a screening tool noted in its file.")
    kind = models.TextField(blank=True)
    doi = models.TextField(blank=True)
    pmid = models.TextField(blank=True)
    title = models.TextField(blank=True)
    authors = models.JSONField(default=list)
    journal = models.TextField(blank=True)
    volume = models.TextField(blank=True)
    issue = models.TextField(blank=True)
    pages = models.TextField(blank=True)
    url = models.TextField(blank=True)
    keywords = models.JSONField(default=list)
    abstract = models.TextField(blank=True)
    own_abstract = models.TextField(null=True, help_text="Set while `abstract` is a duplicate's.")  # noqa: DJ001
    own_title = models.TextField(null=True)  # noqa: DJ001
    own_doi = models.TextField(null=True)  # noqa: DJ001
    own_pmid = models.TextField(null=True)  # noqa: DJ001
    notes = models.JSONField(default=list)
    extra = models.JSONField(default=dict)
    sorting_title = models.TextField(
        blank=True, help_text="Its opening words, folded: the databases disagree on case and accents."
    )

    objects = CitationQuerySet.as_manager()

    class Meta:
        indexes = [
            # Counting or listing the pool, by year too, reads no long row.
            models.Index(fields=["review", "id", "source", "duplicate_of", "year"], name="pool_citations"),
            models.Index(fields=["review", "lot"]),
            models.Index(
                fields=["duplicate_of"], condition=Q(duplicate_of__isnull=False), name="merged_citations"
            ),
            models.Index(
                fields=["review", "id", "source", "duplicate_of"],
                condition=Q(has_abstract=False),
                name="titles_only",
            ),
        ]

    @property
    def pool_id(self) -> int:
        """The id of the citation that stands for this publication."""
        return self.duplicate_of_id or self.id

    def own(self, name: str) -> str:
        """The record's own title, abstract, DOI or PMID, even while it shows a duplicate's."""
        own = getattr(self, f"own_{name}")
        return getattr(self, name) if own is None else own


class FilledValue(models.Model):
    """What a service knows of a record. It shows only while no file or person gives that field."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="filled_values")
    citation = models.ForeignKey(Citation, models.CASCADE, related_name="filled_values")
    field = models.CharField(
        max_length=10, choices=[("abstract", "abstract"), ("doi", "DOI"), ("pmid", "PMID")]
    )
    value = models.TextField()
    service = models.CharField(max_length=40)
    created = models.DateTimeField(default=timezone.now)
    lookup_id = models.BigIntegerField(null=True, help_text="Undoing that look-up removes it.")


class DoubtfulPair(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="doubtful_pairs")
    first = models.ForeignKey(Citation, models.CASCADE, related_name="+")
    second = models.ForeignKey(Citation, models.CASCADE, related_name="+")
    reason = models.TextField()
    same = models.BooleanField(null=True, help_text="Empty until somebody has decided.")
    answer = models.PositiveBigIntegerField(
        null=True, help_text="Pairs that were decided together share this number. It rises with each answer."
    )


class Merge(AppendOnly):
    """Two records are one publication or, if it `undoes` an earlier merge, are not after all."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="merges")
    member = models.ForeignKey(
        Member, models.CASCADE, null=True, related_name="+", help_text="Empty if an import matched them."
    )
    first = models.ForeignKey(Citation, models.CASCADE, related_name="+")
    second = models.ForeignKey(Citation, models.CASCADE, related_name="+")
    pair = models.ForeignKey(DoubtfulPair, models.CASCADE, null=True, related_name="merges")
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    showed_votes = models.BooleanField(default=False, help_text="It gave hidden votes their missing ones.")


class PoolGrowth(models.Model):
    """Citations joined the pool. What was read before that says nothing about them."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="pool_growths")
    version = models.PositiveIntegerField(help_text="The review's pool_version from then on.")
    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="+")
    unmerge = models.ForeignKey(Merge, models.CASCADE, null=True, related_name="+")
    withdrawn = models.BooleanField(default=False, help_text="All that joined the pool has left it again.")
