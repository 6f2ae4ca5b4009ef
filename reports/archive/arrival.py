"""Receiving an archive, and matching the names in it with this server's accounts."""

import uuid
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.utils import timezone

from citations.fields import clean
from jobs import queue
from jobs.models import Job
from reviews.access import user_scope
from reviews.changes import log
from reviews.errors import Refused
from reviews.models import Member, Review
from screening.team import changing_members


def start_import(user: Any, file: UploadedFile) -> Job:
    name = f"archive-{uuid.uuid4().hex}.zip"
    with Path(settings.FILE_UPLOAD_TEMP_DIR, name).open("wb") as copy:
        copy.writelines(file.chunks())
    file_name = clean(file.name or "")[:255]
    return queue.enqueue("import_archive", user_scope(user), user_id=user.id, name=name, file_name=file_name)


def recent_imports(user: Any) -> QuerySet[Job]:
    return Job.objects.filter(kind="import_archive", scope=user_scope(user)).order_by("-id")[:10]


def unclaimed_names(review: Review) -> QuerySet[Member]:
    return review.members.filter(user=None, removed=None).order_by("id")


def claim_name(owner: Member, name: Member, member: Member) -> None:
    """The member carries on under the archived name, in their present role. Nobody gains access."""
    with changing_members(owner.review):
        member.refresh_from_db()
        if member not in owner.review.team or name not in unclaimed_names(owner.review):
            raise Refused("Choose a name from the archive and a member of the team.")
        if member.decisions.exists():
            raise Refused(f"{member} has made decisions of their own here, so they cannot also be {name}.")
        name.user, name.role = member.user, member.role
        member.user, member.removed = None, timezone.now()
        member.save(update_fields=["user", "removed"])
        name.save(update_fields=["user", "role"])
        owner.review.invitations.filter(invited_by=member).update(invited_by=name)
        summary = f"{member} carries on as {name} of the archive."
        log(name if member == owner else owner, "member.claimed", summary)
