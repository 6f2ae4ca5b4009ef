"""Naming the cause when a request fails for lack of disk space or of the database."""

import errno
import logging
import sqlite3

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

logger = logging.getLogger(__name__)

POSTGRESQL_DISK_FULL = "53100"
DISK_FULL = "The server's disk is full, so this was not saved. Make room on it, and try again."
NO_DATABASE = "The server cannot use its database just now. Try again in a moment."


class OutageMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if _is_full_disk(error):
            status, detail = 507, DISK_FULL
        elif isinstance(error, OperationalError | InterfaceError):
            status, detail = 503, NO_DATABASE
        else:
            return None
        logger.error("%s %r failed: %s", request.method, request.path, error)
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": detail}, status=status)
        # Without the request, whose user would have to be read from the database.
        return HttpResponse(render_to_string("500.html", {"detail": detail}), status=status)


def _is_full_disk(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    cause = error.__cause__
    return (
        getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(cause, "sqlstate", None) == POSTGRESQL_DISK_FULL
    )
