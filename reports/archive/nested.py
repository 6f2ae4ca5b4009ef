"""What pages read from the JSON columns of an archive's rows. Other keys are kept, and not checked."""

from typing import Annotated, Any, NotRequired, get_type_hints

from pydantic import ConfigDict, Field, TypeAdapter, with_config
from typing_extensions import TypedDict

from models_ml.recall.forecast import Forecast
from models_ml.recall.stopping import StoppingTest
from reviews.models import StoppingRule


def _with_keys(**keys: Any) -> Any:
    kind: Any = TypedDict("Keys", keys)  # type: ignore[misc]
    return with_config(ConfigDict(extra="allow", allow_inf_nan=False))(kind)


def _pair_of(kind: Any) -> Any:
    return tuple[kind, kind]


def _changes(**settings: Any) -> Any:
    return _with_keys(**{name: NotRequired[_pair_of(kind)] for name, kind in settings.items()})


FACETS = list[_with_keys(name=str, terms=list[str])]  # type: ignore[misc,valid-type]
TEST = _with_keys(**get_type_hints(StoppingTest))
FORECAST = _with_keys(**get_type_hints(Forecast))
_FIGURES = {**dict.fromkeys(["read", "found", "open", "unread"], int), "test": TEST | None}
_UPDATE = with_config(ConfigDict(extra="forbid"))(_with_keys(**_FIGURES, forecast=FORECAST | None))
UPDATES = dict[str, _UPDATE]  # type: ignore[valid-type]

_RULE = {"stopping_rule": StoppingRule, "recall_target": Annotated[float, Field(gt=0, lt=1)]}
EVENT_DETAILS = {
    "review.created": TypeAdapter(_with_keys(**_RULE)),
    "settings.changed": TypeAdapter(_changes(**_RULE, reviewers_per_citation=int, second_vote_percent=int)),
    "import.done": TypeAdapter(_with_keys(source=int | None)),
    "citation.edited": TypeAdapter(_with_keys(citation=int | None)),
}
