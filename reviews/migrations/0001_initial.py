import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import reviews.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=500)),
                ("question", models.TextField(blank=True, max_length=5000)),
                (
                    "synthetic",
                    models.BooleanField(default=False, help_text="A demo, whose citations are made up."),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("deleted", models.DateTimeField(null=True)),
                (
                    "reviewers_per_citation",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10),
                        ],
                    ),
                ),
                (
                    "second_vote_percent",
                    models.PositiveSmallIntegerField(
                        default=0, validators=[django.core.validators.MaxValueValidator(100)]
                    ),
                ),
                ("third_person_resolves", models.BooleanField(default=False)),
                ("blinded", models.BooleanField(default=True)),
                ("ranker", models.CharField(max_length=40)),
                (
                    "encoder",
                    models.CharField(blank=True, help_text="Empty for the server's encoder.", max_length=300),
                ),
                (
                    "recall_bias",
                    models.FloatField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0.1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                ("facets", models.JSONField(default=list, help_text="A list of {name, terms}.")),
                ("exclusion_terms", models.JSONField(default=list)),
                ("separate_lists", models.BooleanField(default=False)),
                (
                    "probe_share",
                    models.FloatField(
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(0.5),
                        ]
                    ),
                ),
                (
                    "recall_target",
                    models.FloatField(
                        default=0.95,
                        validators=[
                            django.core.validators.MinValueValidator(0.5),
                            django.core.validators.MaxValueValidator(0.99),
                        ],
                    ),
                ),
                (
                    "stopping_rule",
                    models.CharField(
                        choices=[
                            ("test", "Stopping test"),
                            ("forecast", "Forecast"),
                            ("everything", "Read everything"),
                        ],
                        default="test",
                        max_length=12,
                    ),
                ),
                ("stopped", models.DateTimeField(null=True)),
                ("previous_studies", models.PositiveIntegerField(default=0)),
                ("previous_reports", models.PositiveIntegerField(default=0)),
                ("citation_count", models.PositiveIntegerField(default=0, help_text="The size of the pool.")),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0, help_text="Counts changes to anything a ranking reads."
                    ),
                ),
                (
                    "citations_revision",
                    models.PositiveIntegerField(default=0, help_text="Counts changes to the citations."),
                ),
                (
                    "pool_version",
                    models.PositiveIntegerField(default=0, help_text="Counts the times that the pool grew."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Pending"), ("done", "Done"), ("undone", "Undone")],
                        default="pending",
                        max_length=10,
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("screen", "Citations to screen"),
                            ("train", "Labels of an earlier phase, which only train the model"),
                        ],
                        default="screen",
                        max_length=10,
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("file_name", models.CharField(max_length=255)),
                ("sha256", models.CharField(max_length=64)),
                (
                    "columns",
                    models.JSONField(
                        help_text="The user's mapping of fields to a table's columns.", null=True
                    ),
                ),
                (
                    "preview",
                    models.JSONField(help_text="The top of a table whose columns were unclear.", null=True),
                ),
                ("source", models.CharField(blank=True, max_length=200)),
                (
                    "source_kind",
                    models.CharField(
                        choices=[
                            ("database", "Database"),
                            ("register", "Trial register"),
                            ("other", "Other method (websites, citation searching, experts)"),
                        ],
                        default="database",
                        max_length=10,
                    ),
                ),
                ("search_date", models.DateField(blank=True, null=True)),
                ("search_string", models.TextField(blank=True, max_length=50000)),
                (
                    "search_update",
                    models.PositiveSmallIntegerField(default=0, help_text="0 for the first search."),
                ),
                (
                    "staged",
                    models.BooleanField(default=False, help_text="Every record is stored and matched."),
                ),
                ("records", models.PositiveIntegerField(default=0)),
                ("duplicates", models.PositiveIntegerField(default=0)),
                ("without_abstract", models.PositiveIntegerField(default=0)),
                ("skipped", models.PositiveIntegerField(default=0)),
                ("labelled", models.PositiveIntegerField(default=0)),
                ("labels_taken", models.BooleanField(default=False)),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("merged_at", models.DateTimeField(null=True)),
                (
                    "moved_at",
                    models.JSONField(
                        default=list,
                        help_text="Unix times at which the citation that stood for it was merged in turn.",
                    ),
                ),
                (
                    "lot",
                    models.PositiveIntegerField(
                        default=reviews.models.draw_lot,
                        help_text="A lasting random number, for random choices.",
                    ),
                ),
                ("has_abstract", models.BooleanField()),
                (
                    "edited",
                    models.BooleanField(
                        default=False, help_text="A person set its abstract, so merges leave that be."
                    ),
                ),
                ("year", models.SmallIntegerField(null=True)),
                ("place", models.TextField(blank=True)),
                (
                    "labels",
                    models.JSONField(
                        default=dict, help_text="The decisions that its file held, by reviewer."
                    ),
                ),
                ("kind", models.TextField(blank=True)),
                ("doi", models.TextField(blank=True)),
                ("pmid", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("authors", models.JSONField(default=list)),
                ("journal", models.TextField(blank=True)),
                ("volume", models.TextField(blank=True)),
                ("issue", models.TextField(blank=True)),
                ("pages", models.TextField(blank=True)),
                ("url", models.TextField(blank=True)),
                ("keywords", models.JSONField(default=list)),
                ("abstract", models.TextField(blank=True)),
                (
                    "own_abstract",
                    models.TextField(help_text="Set while `abstract` is a duplicate's.", null=True),
                ),
                ("notes", models.JSONField(default=list)),
                ("extra", models.JSONField(default=dict)),
                ("search_text", models.TextField(blank=True)),
                (
                    "duplicate_of",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="merged",
                        to="reviews.citation",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="citations",
                        to="reviews.import",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="citations",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "role",
                    models.CharField(
                        choices=[("owner", "Owner"), ("reviewer", "Reviewer"), ("viewer", "Viewer")],
                        max_length=10,
                    ),
                ),
                ("joined", models.DateTimeField(default=django.utils.timezone.now)),
                ("removed", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="import",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.member"
            ),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("owner", "Owner"), ("reviewer", "Reviewer"), ("viewer", "Viewer")],
                        max_length=10,
                    ),
                ),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("expires", models.DateTimeField()),
                (
                    "invited_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.member"
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="import",
            name="review",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="imports", to="reviews.review"
            ),
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("action", models.CharField(max_length=40)),
                ("summary", models.TextField()),
                ("detail", models.JSONField(default=dict)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.member"
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DoubtfulPair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField()),
                ("same", models.BooleanField(help_text="Empty until somebody has decided.", null=True)),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.citation"
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.citation"
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="doubtful_pairs",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Criteria",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("inclusion", models.TextField(blank=True)),
                ("exclusion", models.TextField(blank=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="criteria",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SkippedEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", models.TextField()),
                ("reason", models.TextField()),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skipped_entries",
                        to="reviews.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reason",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("position", models.PositiveSmallIntegerField()),
                ("retired", models.BooleanField(default=False)),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reasons",
                        to="reviews.review",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
                "constraints": [
                    models.UniqueConstraint(fields=("review", "name"), name="one_reason_per_name")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("review", "user"), name="one_membership_per_user"),
        ),
        migrations.AddConstraint(
            model_name="criteria",
            constraint=models.UniqueConstraint(fields=("review", "version"), name="one_criteria_per_version"),
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(fields=["review", "id"], name="reviews_cit_review__293c86_idx"),
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(fields=["review", "lot"], name="reviews_cit_review__3e83a9_idx"),
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(
                condition=models.Q(("duplicate_of__isnull", False)),
                fields=["duplicate_of"],
                name="merged_citations",
            ),
        ),
    ]
