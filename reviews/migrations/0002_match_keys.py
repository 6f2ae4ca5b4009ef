from typing import Any

from django.db import migrations, models


def keep_rows_whole(apps: Any, editor: Any) -> None:
    """PostgreSQL compresses rows over 2 kB, as most citations are. That slows imports and searches."""
    if editor.connection.vendor == "postgresql":
        editor.execute("ALTER TABLE reviews_citation SET (toast_tuple_target = 8160)")


class Migration(migrations.Migration):
    dependencies = [("reviews", "0001_initial")]
    operations = [
        migrations.RunPython(keep_rows_whole, migrations.RunPython.noop),
        migrations.AddField(
            model_name="citation",
            name="match_keys",
            field=models.BinaryField(
                default=b"", help_text="Hashes by which a later import finds its possible duplicates."
            ),
            preserve_default=False,
        ),
        migrations.RemoveIndex(model_name="citation", name="reviews_cit_review__293c86_idx"),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(
                fields=["review", "id", "source", "duplicate_of"], name="reviews_cit_review__a95426_idx"
            ),
        ),
    ]
