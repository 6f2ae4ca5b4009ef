"""Refusing a request that is too large from its headers, before any of it is read."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from citations.limits import MAX_FILE_BYTES

MAX_BODY_BYTES = MAX_FILE_BYTES + 2**20  # the largest file, and the form around it

View = Callable[[HttpRequest], HttpResponse]


def refuse_large_bodies(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) <= MAX_BODY_BYTES:
            return get_response(request)
        detail = f"An upload can hold {MAX_FILE_BYTES / 10**9:g} GB. Send the files in several parts."
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": detail}, status=413)
        return render(request, "413.html", {"detail": detail}, status=413)

    return middleware
