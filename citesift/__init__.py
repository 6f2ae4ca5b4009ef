"""The site: settings, root URLs, the Celery app and the `citesift` command."""

__version__ = "1.0.0"
