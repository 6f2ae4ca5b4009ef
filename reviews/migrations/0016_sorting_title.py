from typing import Any

from django.db import migrations, models
from django.db.models import Value
from django.db.models.functions import Concat, Least, StrIndex, Substr


def keep_first_field(apps: Any, editor: Any) -> None:
    """The column held all of a record's words, as " title | abstract | ... "."""
    end = StrIndex(Concat("sorting_title", Value("| "), output_field=models.TextField()), Value(" |"))
    apps.get_model("reviews", "Citation").objects.update(
        sorting_title=Substr("sorting_title", 2, Least(end - 2, 80))
    )


class Migration(migrations.Migration):
    dependencies = [("reviews", "0015_titles_only_index")]

    operations = [
        migrations.RenameField("citation", "search_text", "sorting_title"),
        migrations.AlterField(
            model_name="citation",
            name="sorting_title",
            field=models.TextField(
                blank=True, help_text="Its opening words, folded: the databases disagree on case and accents."
            ),
        ),
        migrations.RunPython(keep_first_field, migrations.RunPython.noop),
    ]
