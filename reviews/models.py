import random
from pathlib import Path

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone

from citesift.prepared import prepared
from jobs.models import Job
from jobs.models import State as JobState

MAX_REVIEWERS_PER_CITATION = 10


class Role(models.TextChoices):
    OWNER = "owner"
    REVIEWER = "reviewer"
    VIEWER = "viewer"


class StoppingRule(models.TextChoices):
    TEST = "test", "Stopping test"
    FORECAST = "forecast", "Forecast"
    EVERYTHING = "everything", "Read everything"


class Review(models.Model):
    title = models.CharField(max_length=500)
    question = models.TextField(blank=True, max_length=5000)
    synthetic = models.BooleanField(default=False, help_text="A demo, whose citations are made up.")
    created = models.DateTimeField(default=timezone.now)
    deleted = models.DateTimeField(null=True)

    reviewers_per_citation = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(MAX_REVIEWERS_PER_CITATION)]
    )
    second_vote_percent = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(100)])
    third_person_resolves = models.BooleanField(default=False)
    blinded = models.BooleanField(default=True)

    ranker = models.CharField(max_length=40)
    encoder = models.CharField(max_length=300, blank=True, help_text="Empty for the server's encoder.")
    recall_bias = models.FloatField(default=10, validators=[MinValueValidator(0.1), MaxValueValidator(1000)])
    facets = models.JSONField(default=list, help_text="A list of {name, terms}.")
    exclusion_terms = models.JSONField(default=list)
    separate_lists = models.BooleanField(default=False)
    probe_share = models.FloatField(validators=[MinValueValidator(0), MaxValueValidator(0.5)])

    recall_target = models.FloatField(
        default=0.95, validators=[MinValueValidator(0.5), MaxValueValidator(0.99)]
    )
    stopping_rule = models.CharField(max_length=12, choices=StoppingRule, default=StoppingRule.TEST)
    stopped = models.DateTimeField(null=True)

    # What a previous version of the review included, where its records are not here.
    previous_studies = models.PositiveIntegerField(default=0)
    previous_reports = models.PositiveIntegerField(default=0)

    # Changed only under `reviews.changes.locked`.
    citation_count = models.PositiveIntegerField(default=0, help_text="The size of the pool.")
    revision = models.PositiveIntegerField(default=0, help_text="Counts changes to anything a ranking reads.")
    citations_revision = models.PositiveIntegerField(default=0, help_text="Counts changes to the citations.")
    pool_version = models.PositiveIntegerField(default=0, help_text="Counts the times that the pool grew.")

    is_locked = False  # through this object

    @property
    def scope(self) -> str:
        return f"review:{self.id}"

    @property
    def upload_folder(self) -> Path:
        return settings.CITESIFT_UPLOADS / str(self.id)

    @property
    def derived_folder(self) -> Path:
        # The time keeps a restored database from finding the files of another review with its id.
        return settings.CITESIFT_DERIVED / "reviews" / f"{self.id}-{self.created:%Y%m%d%H%M%S%f}"

    @property
    def current_criteria(self) -> "Criteria":
        return _latest_criteria(self.id)[0]

    @property
    def offered_reasons(self) -> "models.QuerySet[Reason]":
        return self.reasons.filter(retired=False)

    @property
    def team(self) -> "models.QuerySet[Member]":
        return self.members.filter(removed=None, user__isnull=False).order_by("id")

    @property
    def screeners(self) -> "models.QuerySet[Member]":
        return self.team.exclude(role=Role.VIEWER)


class Member(models.Model):
    """A person in a review. Without a user it is only a name, from an archive or an imported file."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="memberships")
    name = models.CharField(max_length=200)
    role = models.CharField(max_length=10, choices=Role)
    joined = models.DateTimeField(default=timezone.now)
    removed = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "user"], name="one_membership_per_user")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER

    @property
    def may_screen(self) -> bool:
        return self.role != Role.VIEWER


class Invitation(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="invitations")
    invited_by = models.ForeignKey(Member, models.CASCADE, related_name="+")
    role = models.CharField(max_length=10, choices=Role)
    email = models.EmailField(blank=True)
    token_hash = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()


class Criteria(models.Model):
    """One version of the criteria. An edit adds a version."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="criteria")
    version = models.PositiveIntegerField()
    inclusion = models.TextField(blank=True)
    exclusion = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "version"], name="one_criteria_per_version")]


@prepared
def _latest_criteria(review_id: int) -> models.QuerySet[Criteria]:
    return Criteria.objects.filter(review=review_id).order_by("-version")[:1]


class Reason(models.Model):
    """A reason for excluding. A retired one stays on the decisions that gave it."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="reasons")
    name = models.CharField(max_length=200)
    position = models.PositiveSmallIntegerField()
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["review", "name"], name="one_reason_per_name")]

    def __str__(self) -> str:
        return self.name


class Import(models.Model):
    """One uploaded file. Its citations exist for everyone else only while its state is `done`."""

    class State(models.TextChoices):
        PENDING = "pending"
        DONE = "done"
        UNDONE = "undone"

    class Purpose(models.TextChoices):
        SCREEN = "screen", "Citations to screen"
        TRAIN = "train", "Labels of an earlier phase, which only train the model"

    class SourceKind(models.TextChoices):
        DATABASE = "database"
        REGISTER = "register", "Trial register"
        OTHER = "other", "Other method (websites, citation searching, experts)"

    review = models.ForeignKey(Review, models.CASCADE, related_name="imports")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.SCREEN)
    created = models.DateTimeField(default=timezone.now)

    file_name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    columns = models.JSONField(null=True, help_text="The user's mapping of fields to a table's columns.")
    preview = models.JSONField(null=True, help_text="The top of a table whose columns were unclear.")

    source = models.CharField(max_length=200, blank=True)
    source_kind = models.CharField(max_length=10, choices=SourceKind, default=SourceKind.DATABASE)
    search_date = models.DateField(null=True, blank=True)
    search_string = models.TextField(blank=True, max_length=50_000)
    search_update = models.PositiveSmallIntegerField(default=0, help_text="0 for the first search.")

    staged = models.BooleanField(default=False, help_text="Every record is stored and matched.")
    records = models.PositiveIntegerField(default=0)
    duplicates = models.PositiveIntegerField(default=0)
    without_abstract = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)
    labelled = models.PositiveIntegerField(default=0)
    labels_taken = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.source or self.file_name

    @property
    def path(self) -> Path:
        return self.review.upload_folder / self.sha256

    @property
    def failed(self) -> bool:
        return self.state == self.State.PENDING and self.job is not None and self.job.state == JobState.FAILED

    @property
    def under_way(self) -> bool:
        return self.job is not None and self.job.unfinished

    @property
    def new(self) -> int:
        return self.records - self.duplicates

    @property
    def read(self) -> int:
        return self.records + self.skipped


class SkippedEntry(models.Model):
    source = models.ForeignKey(Import, models.CASCADE, related_name="skipped_entries")
    place = models.TextField()
    reason = models.TextField()


def draw_lot() -> int:
    return random.getrandbits(31)


class CitationQuerySet(models.QuerySet["Citation"]):
    def imported(self) -> "CitationQuerySet":
        """Every source record of the search, duplicates too."""
        return self.filter(source__state=Import.State.DONE, source__purpose=Import.Purpose.SCREEN)

    def pool(self) -> "CitationQuerySet":
        """The citations to screen: one per publication."""
        return self.imported().filter(duplicate_of=None)


class Citation(models.Model):
    """One record of one import. A merge points it at another, and loses nothing."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="citations", db_index=False)
    source = models.ForeignKey(Import, models.CASCADE, related_name="citations")
    duplicate_of = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, related_name="merged", db_index=False
    )
    merged_at = models.DateTimeField(null=True)
    moved_at = models.JSONField(
        default=list, help_text="Unix times at which the citation that stood for it was merged in turn."
    )
    lot = models.PositiveIntegerField(
        default=draw_lot, help_text="A lasting random number, for random choices."
    )
    has_abstract = models.BooleanField()
    edited = models.BooleanField(
        default=False, help_text="A person set its abstract, so merges leave that be."
    )
    year = models.SmallIntegerField(null=True)
    match_keys = models.BinaryField(help_text="Hashes by which a later import finds its possible duplicates.")

    # SQLite reads a row from the front, so the long columns come last.
    place = models.TextField(blank=True)
    labels = models.JSONField(default=dict, help_text="The decisions that its file held, by reviewer.")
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
    notes = models.JSONField(default=list)
    extra = models.JSONField(default=dict)
    search_text = models.TextField(blank=True)

    objects = CitationQuerySet.as_manager()

    class Meta:
        indexes = [
            # It holds all that defines the pool, so that counting or listing that reads no long row.
            models.Index(fields=["review", "id", "source", "duplicate_of"]),
            models.Index(fields=["review", "lot"]),
            models.Index(
                fields=["duplicate_of"], condition=Q(duplicate_of__isnull=False), name="merged_citations"
            ),
        ]

    @property
    def pool_id(self) -> int:
        """The id of the citation that stands for this publication."""
        return self.duplicate_of_id or self.id

    def joined(self, other: "Citation") -> float | None:
        """The Unix time from which `other` stood for this record, if it ever did."""
        if self.merged_at is None:
            return None
        times = [self.merged_at.timestamp(), *self.moved_at]
        until = [*self.moved_at, None]
        others_merge = other.merged_at and other.merged_at.timestamp()
        return times[until.index(others_merge)] if others_merge in until else None


class DoubtfulPair(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="doubtful_pairs")
    first = models.ForeignKey(Citation, models.CASCADE, related_name="+")
    second = models.ForeignKey(Citation, models.CASCADE, related_name="+")
    reason = models.TextField()
    same = models.BooleanField(null=True, help_text="Empty until somebody has decided.")


class Event(models.Model):
    """A line of the audit trail. Decisions are their own trail, and never appear here."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="events")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    action = models.CharField(max_length=40)
    summary = models.TextField()
    detail = models.JSONField(default=dict)
    created = models.DateTimeField(default=timezone.now)
