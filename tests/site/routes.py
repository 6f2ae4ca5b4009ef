"""The name of every route, with the names of its parameters."""

from django.urls import get_resolver


def walk(patterns, namespace="", parameters=()):
    for entry in patterns:
        known = (*parameters, *entry.pattern.regex.groupindex)
        if hasattr(entry, "url_patterns"):
            yield from walk(
                entry.url_patterns, f"{entry.namespace}:" if entry.namespace else namespace, known
            )
        else:
            yield f"{namespace}{entry.name}", known


ROUTES = dict(walk(get_resolver().url_patterns))
