"""Adding many PDFs at once, and choosing the report of those that could not be matched."""

import re

from csp.decorators import csp
from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django_htmx.http import HttpResponseClientRefresh

from common.errors import Refused
from jobs import queue
from jobs.models import UNFINISHED
from reviews.access import access, access_citation
from reviews.models import Member, Role
from reviews.views.base import back, is_fragment, member_view, page, paged, to, valid
from screening.full_text import loose, retrieving
from screening.full_text.forms import ChoiceOfReportForm
from screening.full_text.views.pdfs import file_response
from screening.models import LoosePdf
from screening.voting import standings


@member_view(get=Role.REVIEWER, post=Role.REVIEWER)
def add_pdfs(request: HttpRequest, member: Member) -> HttpResponse:
    """The page's script sends a folder in parts, each but the last with `more`, and the files' `paths`."""
    if request.method != "POST":
        return _page(request, member)
    files, paths = request.FILES.getlist("files"), request.POST.getlist("paths")
    if not files:
        raise Refused("Choose PDFs, a folder or a zip first.")
    for place, file in enumerate(files):
        loose.receive(member, paths[place] if len(paths) == len(files) else file.name or "", file)
    if "more" not in request.POST:
        loose.start_matching(member)
    return HttpResponse(status=204) if is_fragment(request) else to(member, "add_pdfs")


def _page(request: HttpRequest, member: Member) -> HttpResponse:
    review = member.review
    job = queue.latest("match_pdfs", review.scope)
    is_matching = job is not None and job.state in UNFINISHED
    if is_fragment(request):
        return (
            page(request, member, "full_text/matching.html", job=job)
            if is_matching
            else HttpResponseClientRefresh()
        )
    rows = paged(request, review.loose_pdfs.exclude(cause=LoosePdf.Cause.WAITING).order_by("cause", "id"), 20)
    reports = standings.included(review).select_related("full_text").defer("abstract").in_bulk()
    return page(
        request,
        member,
        "full_text/add_pdfs.html",
        job=job,
        is_matching=is_matching,
        waiting=review.loose_pdfs.filter(cause=LoosePdf.Cause.WAITING).count(),
        rows=rows,
        files=[(file, [reports[each] for each in file.suggested if each in reports]) for file in rows],
        reports=reports.values(),
        most_megabytes=retrieving.MAX_PDF_BYTES // 10**6,
    )


@member_view(post=Role.REVIEWER)
def match_again(request: HttpRequest, member: Member) -> HttpResponse:
    loose.match_again(member)
    return to(member, "add_pdfs")


@csp({"frame-ancestors": ["'none'"]})  # the site's `object-src` would stop a browser's PDF viewer
@member_view(get=Role.REVIEWER, post=Role.REVIEWER)
def loose_pdf(request: HttpRequest, member: Member, loose_id: int) -> HttpResponse | FileResponse:
    file = access(member, LoosePdf, loose_id)
    if request.method != "POST":
        if not (path := member.review.upload_folder / file.sha256).exists():
            raise Http404
        return file_response(path, file.name)
    if "delete" in request.POST:
        loose.delete(member, file)
        return back(request, member)
    chosen = valid(ChoiceOfReportForm(request.POST))["report"]
    citation = access_citation(member, int(re.split(r"\D", chosen)[0]))
    loose.attach(member, file, citation)
    messages.success(request, f"Attached {file.name} to “{citation.title[:100]}”.")
    return back(request, member)
