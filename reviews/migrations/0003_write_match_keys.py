from typing import Any

from django.db import migrations

from citations.duplicates import fingerprint, hashed_keys
from reviews.batches import pages, update
from reviews.records import to_record


def write_match_keys(apps: Any, editor: Any) -> None:
    model = apps.get_model("reviews", "Citation")
    for page in pages(model.objects.defer("search_text")):
        update(
            model, [{"id": each.id, "match_keys": hashed_keys(fingerprint(to_record(each)))} for each in page]
        )


class Migration(migrations.Migration):
    dependencies = [("reviews", "0002_match_keys")]
    operations = [migrations.RunPython(write_match_keys, migrations.RunPython.noop)]
