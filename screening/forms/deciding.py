from typing import Any

from django import forms

from reviews.forms import TextArea
from reviews.models import Reason, Review
from screening.decisions import MAX_NOTE_CHARS
from screening.models import Stage, Verdict


class ActForm(forms.Form):
    request_id = forms.CharField(max_length=200, required=False)


class DecisionForm(ActForm):
    citation = forms.IntegerField()
    verdict = forms.ChoiceField(choices=Verdict.choices, required=False)
    reason = forms.ModelChoiceField(Reason.objects.none(), required=False)
    note = TextArea(max_length=MAX_NOTE_CHARS)

    def __init__(self, *arguments: Any, review: Review, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # A reason that was retired while the page was open still counts.
        self.fields["reason"].queryset = review.reasons.all()  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        if not self.cleaned_data.get("verdict"):
            if not self.cleaned_data.get("reason"):
                raise forms.ValidationError("Choose include, exclude or maybe.")
            self.cleaned_data["verdict"] = Verdict.EXCLUDE
        return self.cleaned_data


class CommentForm(forms.Form):
    stage = forms.ChoiceField(choices=Stage.choices)
    text = TextArea(label="Comment", required=True, max_length=MAX_NOTE_CHARS)
