from typing import Any

from django import forms
from django.conf import settings
from django.utils.html import format_html

from models_ml.catalog import MULTILINGUAL_ENCODER, RANKERS
from models_ml.facets import MAX_FACETS, MAX_TERMS, READY_FACETS, FacetError, parse_boolean
from reviews.forms import Lines, TextArea
from reviews.models import MAX_REVIEWERS_PER_CITATION, StoppingRule
from screening.samples import MAX_BATCH
from screening.stopping import MAX_REASON_CHARS


def _described(title: str, summary: str) -> str:
    return format_html('{}. <span class="help">{}</span>', title, summary)


class Percent(forms.IntegerField):
    """Shown as a whole percentage, and kept as a share."""

    def prepare_value(self, value: Any) -> Any:
        return round(value * 100) if isinstance(value, float) else value

    def clean(self, value: Any) -> float:
        return super().clean(value) / 100


class ScreeningForm(forms.Form):
    reviewers_per_citation = forms.IntegerField(
        min_value=1,
        max_value=MAX_REVIEWERS_PER_CITATION,
        help_text="A change also applies to the citations that are screened already.",
    )
    second_vote_percent = forms.IntegerField(
        label="Second vote on a random share (%)",
        min_value=0,
        max_value=100,
        help_text="With one reviewer per citation, this share gets a second.",
    )
    third_person_resolves = forms.BooleanField(
        label="Only someone who did not vote gives the final decision", required=False
    )
    blinded = forms.BooleanField(
        label="Hide others' votes until a citation has all its votes",
        required=False,
        help_text="Turning this off is recorded in the audit trail and the methods paragraph.",
    )


class RankingForm(forms.Form):
    ranker = forms.ChoiceField(
        choices=[(info.name, _described(info.title, info.summary)) for info in RANKERS.values()],
        widget=forms.RadioSelect,
    )
    encoder = forms.ChoiceField(label="Language of the citations", required=False)
    recall_bias = forms.FloatField(
        min_value=0.1,
        max_value=1000,
        help_text="For McNamee's ranker: how much more a missed include costs than a wrong one (j).",
    )
    probe_share = Percent(
        label="Samples from across the ranking (%)",
        min_value=0,
        max_value=50,
        help_text="They look like any other citation, and tell the forecast what lies further down.",
    )
    separate_lists = forms.BooleanField(
        label="Screen citations without an abstract as a second list", required=False
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # Any other name would let a member make the server fetch or open what they choose.
        self.fields["encoder"].choices = [  # type: ignore[attr-defined]
            ("", f"The server's encoder ({settings.CITESIFT_ENCODER})"),
            (MULTILINGUAL_ENCODER, f"Many languages ({MULTILINGUAL_ENCODER})"),
        ]


class TermsForm(forms.Form):
    """The review's facets, and one empty one."""

    exclusion_terms = Lines(
        most=MAX_TERMS, help_text="One per line. They are highlighted as a warning, and exclude nothing."
    )

    def __init__(self, *arguments: Any, facets: list[dict[str, Any]], **options: Any) -> None:
        super().__init__(*arguments, **options)
        for n, facet in enumerate([*facets, {}][:MAX_FACETS]):
            self.fields[f"name_{n}"] = forms.CharField(
                label="Name" if facet else "New facet",
                max_length=100,
                required=False,
                initial=facet.get("name"),
            )
            self.fields[f"terms_{n}"] = Lines(6, most=MAX_TERMS, label="Terms", initial=facet.get("terms"))

    def facet_fields(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"name_{n}"], self[f"terms_{n}"]) for n in range(len(self.fields) // 2)]

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        facets = [
            {"name": values.get(name.name) or f"Facet {n}", "terms": values[terms.name]}
            for n, (name, terms) in enumerate(self.facet_fields(), 1)
            if values.get(terms.name)
        ]
        return {"facets": facets, "exclusion_terms": values.get("exclusion_terms")}


class MoreFacetsForm(forms.Form):
    ready = forms.ChoiceField(choices=[(facet.name, facet.name) for facet in READY_FACETS], required=False)
    search = TextArea(
        label="A Boolean search",
        max_length=50_000,
        help_text="Each group that it joins by AND becomes a facet.",
    )

    def clean(self) -> dict[str, Any]:
        facets = [facet for facet in READY_FACETS if facet.name == self.cleaned_data.get("ready")]
        try:
            facets = facets or list(parse_boolean(self.cleaned_data.get("search", "")))
        except FacetError as error:
            raise forms.ValidationError(str(error)) from error
        return {"facets": [{"name": facet.name, "terms": list(facet.terms)} for facet in facets]}


class RuleForm(forms.Form):
    recall_target = Percent(label="Recall target (%)", min_value=50, max_value=99)
    stopping_rule = forms.ChoiceField(
        widget=forms.RadioSelect,
        choices=[
            (StoppingRule.TEST, _described("Stopping test", "The cautious choice, by a published method.")),
            (
                StoppingRule.FORECAST,
                _described("Forecast", "Stops sooner, and rests on a model fitted to other reviews."),
            ),
            (StoppingRule.EVERYTHING, "Read everything."),
        ],
    )


class StopForm(forms.Form):
    reason = TextArea(2, label="Reason for stopping now", max_length=MAX_REASON_CHARS)


class BatchForm(forms.Form):
    size = forms.IntegerField(label="Citations", min_value=1, max_value=MAX_BATCH, initial=50)


class AuditPlanForm(forms.Form):
    target = Percent(label="Recall to show (%)", min_value=50, max_value=99)


class AuditForm(AuditPlanForm):
    size = forms.IntegerField(label="Sample size", min_value=1)


class HoldOutForm(forms.Form):
    percent = forms.IntegerField(label="Share to hold out (%)", min_value=0, max_value=100, initial=30)
