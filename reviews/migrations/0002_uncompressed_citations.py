from typing import Any

from django.db import migrations


def keep_rows_whole(apps: Any, editor: Any) -> None:
    """PostgreSQL compresses rows over 2 kB, as most citations are. That slows imports and searches."""
    if editor.connection.vendor == "postgresql":
        editor.execute("ALTER TABLE reviews_citation SET (toast_tuple_target = 8160)")


class Migration(migrations.Migration):
    dependencies = [("reviews", "0001_initial")]
    operations = [migrations.RunPython(keep_rows_whole, migrations.RunPython.noop)]
