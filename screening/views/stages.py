from django.urls import reverse

from reviews.models import Member
from screening.models import Stage

PREFIXES = {Stage.ABSTRACT.value: "", Stage.FULL_TEXT.value: "full_text_"}
ROUTES = ("screen", "decide", "undo", "conflicts", "resolve", "history")


def urls_of(member: Member, stage: str) -> dict[str, str]:
    """The addresses of the pages that each stage has for itself."""
    return {name: reverse(PREFIXES[stage] + name, args=[member.review_id]) for name in ROUTES}
