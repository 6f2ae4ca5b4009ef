"""The tables of an archive, and what a valid row of each looks like."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Annotated, Any, Literal, NotRequired

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from pydantic import AwareDatetime, ConfigDict, Field, JsonValue, TypeAdapter, with_config
from typing_extensions import TypedDict

from models_ml.catalog import RANKERS
from reports.archive import nested
from reviews import models as reviews
from screening import models as screening

FORMAT = "citesift-review"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
STATUSES = "statuses.jsonl"
FILES = "files/"
# Python cannot move a time at either end of its range into another zone.
EARLIEST, LATEST = datetime(1900, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)

# Narrower than the fields say. A checksum names a file on the disk.
COLUMN_TYPES: dict[str, Any] = {
    "Import.sha256": Annotated[str, Field(pattern="^[0-9a-f]{64}$")],
    "FullText.pdf_sha256": Annotated[str, Field(pattern="^([0-9a-f]{64})?$")],
    "Review.ranker": Literal[*RANKERS],
    "Review.facets": nested.FACETS,
    "Review.exclusion_terms": list[str],
    "Citation.moved_at": list[float],
    "Citation.authors": list[str],
    "Citation.keywords": list[str],
    "Citation.notes": list[str],
    "Citation.labels": dict[str, Literal["include", "exclude", "maybe"]],
    "Citation.extra": dict[str, list[str]],
    "RecallReport.test": nested.TEST,
    "RecallReport.forecast": nested.FORECAST,
    "RecallReport.updates": nested.UPDATES,
}
PLAIN_TYPES: dict[type[models.Field], Any] = {
    models.ForeignKey: int,
    models.BooleanField: bool,
    models.DateTimeField: Annotated[AwareDatetime, Field(gt=EARLIEST, lt=LATEST)],
    models.DateField: date,
    models.JSONField: dict[str, JsonValue],
}


@dataclass(frozen=True)
class Table:
    name: str
    model: Any
    to_review: str = "review"
    left_out: tuple[str, ...] = ()  # what belongs to the server, or can be worked out again
    imports: tuple[str, ...] = ()  # the paths to imports that must have finished

    @property
    def file(self) -> str:
        return f"{self.name}.jsonl"

    @cached_property
    def fields(self) -> list[models.Field]:
        concrete = self.model._meta.concrete_fields
        return [field for field in concrete if field.name not in ("review", *self.left_out)]

    def rows(self, review: reviews.Review) -> models.QuerySet:
        rows = self.model.objects.filter(**{self.to_review: review.id})
        for path in self.imports:
            rows = rows.exclude(**{path: reviews.Import.State.PENDING})
        return rows

    @cached_property
    def row_type(self) -> TypeAdapter:
        """A column that has a default may be absent, so that older archives open after one is added."""
        columns = {
            field.name: NotRequired[kind] if field.has_default() or field.null or field.blank else kind
            for field in self.fields
            for kind in [_column_type(field)]
        }
        row: Any = TypedDict(self.name, {**columns, "id": int})  # type: ignore[misc]
        return TypeAdapter(with_config(ConfigDict(strict=True, extra="forbid", allow_inf_nan=False))(row))


def _column_type(field: Any) -> Any:
    kind = COLUMN_TYPES.get(f"{field.model.__name__}.{field.name}") or _type_of(field)
    return kind | None if field.null else kind


def _type_of(field: Any) -> Any:
    if field.choices:
        return Literal[*(value for value, _ in field.choices), *([""] if field.blank else [])]
    if isinstance(field, models.CharField | models.TextField):
        return Annotated[str, Field(max_length=field.max_length)]
    if isinstance(field, models.IntegerField | models.FloatField):
        least, most = (
            [validator.limit_value for validator in field.validators if isinstance(validator, kind)]
            for kind in (MinValueValidator, MaxValueValidator)
        )
        number = int if isinstance(field, models.IntegerField) else float
        return Annotated[number, Field(ge=max(least, default=None), le=min(most, default=None))]
    return next(kind for field_class, kind in PLAIN_TYPES.items() if isinstance(field, field_class))


REVIEW = Table("review", reviews.Review, "id", left_out=("deleted",))
# A row points only to rows before it, but for a citation's `duplicate_of`.
TABLES = (
    Table("members", reviews.Member, left_out=("user",)),
    Table("criteria", reviews.Criteria),
    Table("reasons", reviews.Reason),
    Table("imports", reviews.Import, left_out=("job", "preview", "staged"), imports=("state",)),
    Table("skipped_entries", reviews.SkippedEntry, "source__review", imports=("source__state",)),
    Table(
        "citations",
        reviews.Citation,
        left_out=("has_abstract", "search_text", "match_keys"),
        imports=("source__state",),
    ),
    Table("doubtful_pairs", reviews.DoubtfulPair, imports=("first__source__state", "second__source__state")),
    Table("events", reviews.Event),
    Table("rankings", screening.Ranking),
    Table("recall_reports", screening.RecallReport),
    Table("servings", screening.Serving),
    Table("bulk_actions", screening.BulkAction),
    Table("decisions", screening.Decision),
    Table("comments", screening.Comment),
    Table("tags", screening.Tagging),
    Table("samples", screening.Sample),
    Table("sample_items", screening.SampleItem, "sample__review"),
    Table("controls", screening.Control),
    Table("stops", screening.Stop),
    Table("full_texts", screening.FullText),
)
