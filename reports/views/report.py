"""The flow diagram, the methods paragraph, and the page that prints them together."""

from typing import Any, get_args

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse

from citations.writers import FORMATS
from reports import boxes, diagram, downloads, prisma
from reports.forms import PreviousVersionForm
from reports.methods import write_methods
from reports.views.exports import records_download
from reviews.models import Import, Member, Review, Role
from reviews.views.base import member_view, page, paged, posted, to
from screening.recall import charts, updates
from screening.recall.reading import load_reading
from screening.recall.statements import latest_report
from screening.voting.entries import entries_for


@member_view(get=Role.VIEWER, post=Role.OWNER, editing=True)
def flow_diagram(request: HttpRequest, member: Member) -> HttpResponse:
    review = member.review
    initial = {"studies": review.previous_studies, "reports": review.previous_reports}
    form = posted(request, PreviousVersionForm, initial=initial)
    if form.is_valid():
        prisma.set_previous_version(member, **form.cleaned_data)
        messages.success(request, "Saved.")
        return to(member, "prisma")
    numbers, shown = updates.search_numbers(review), _shown(_chosen_flow(request, review), review)
    return page(
        request,
        member,
        "reports/prisma.html",
        **shown,
        undrawable=shown["diagram"].undrawable(),
        versions=review.versions.order_by("id"),
        form=form,
        searches=[(number, updates.search_name(number)) for number in numbers] if any(numbers) else [],
        cautions=prisma.cautions(review),
    )


@member_view(get=Role.VIEWER)
def records_behind(request: HttpRequest, member: Member) -> HttpResponseBase:
    """Those of one number of the diagram. With `format`, as a file."""
    review, flow = member.review, _chosen_flow(request, member.review)
    key = boxes.Key(request.GET.get("route", ""), request.GET.get("box", ""), request.GET.get("part"))
    row = next((row for row in reversed(list(boxes.rows_of(flow))) if row.key == key), None)
    ids = flow.records_behind(*key)
    if (format := request.GET.get("format")) in FORMATS:
        return records_download(request, member, ids, row.box if row else "", format or "")
    rows = paged(request, ids)
    records = review.citations.select_related("source", "full_text").in_bulk(list(rows))
    standing = review.citations.in_bulk([record.pool_id for record in records.values()])
    entries = {entry.citation.id: entry for entry in entries_for(member, list(standing.values()))}
    listed = [(records[each], entries[records[each].pool_id]) for each in rows]
    return page(request, member, "reports/records.html", flow=flow, row=row, rows=rows, listed=listed)


@member_view(get=Role.VIEWER)
def flow_file(request: HttpRequest, member: Member) -> FileResponse:
    format: Any = request.GET.get("format", "svg")
    if format not in get_args(downloads.FlowFormat):
        raise Http404
    return downloads.flow_file(member.review, _chosen_flow(request, member.review), format)


@member_view(get=Role.VIEWER)
def methods(request: HttpRequest, member: Member) -> HttpResponse:
    return page(request, member, "reports/methods.html", methods=write_methods(member.review))


@member_view(get=Role.VIEWER)
def printable(request: HttpRequest, member: Member) -> HttpResponse:
    review = member.review
    sources = review.imports.filter(state=Import.State.DONE, purpose=Import.Purpose.SCREEN)
    numbers = filter(None, updates.search_numbers(review))
    flags = charts.included_flags(load_reading(review))
    return page(
        request,
        member,
        "reports/printable.html",
        charts=charts.all_charts(review, flags, latest_report(review)) if len(flags) else [],
        **_shown(prisma.count_flow(review), review),
        update_diagrams={number: diagram.draw(prisma.count_flow(review, number)) for number in numbers},
        methods=write_methods(review),
        criteria=review.current_criteria,
        sources=sources.order_by("search_update", "id"),
    )


def _chosen_flow(request: HttpRequest, review: Review) -> prisma.Flow:
    choices = {"": None, **{str(number): number for number in updates.search_numbers(review)}}
    if (chosen := request.GET.get("search", "")) not in choices:
        raise Http404
    return prisma.count_flow(review, choices[chosen])


def _shown(flow: prisma.Flow, review: Review) -> dict[str, Any]:
    def link(key: boxes.Key) -> str:
        query = {
            name: value
            for name, value in {"search": flow.search, **key._asdict()}.items()
            if value is not None
        }
        return reverse("prisma_records", args=[review.id], query=query)

    table = [(row, link(row.key) if row.key and row.number else "") for row in boxes.rows_of(flow)]
    return {"flow": flow, "diagram": diagram.draw(flow, link), "table": table}
