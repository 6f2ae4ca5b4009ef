from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reviews", "0016_sorting_title"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="citation",
            name="reviews_cit_review__a95426_idx",
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(
                fields=["review", "id", "source", "duplicate_of", "year"], name="pool_citations"
            ),
        ),
    ]
