import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import screening.models.record


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("reviews", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="BulkAction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("summary", models.TextField()),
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
                        related_name="bulk_actions",
                        to="reviews.review",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="reviews.import",
                    ),
                ),
                (
                    "undoes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="undone_by",
                        to="screening.bulkaction",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "stage",
                    models.CharField(
                        choices=[("abstract", "Title and abstract"), ("full_text", "Full text")],
                        max_length=10,
                    ),
                ),
                ("text", models.TextField()),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comments",
                        to="reviews.citation",
                    ),
                ),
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
                        related_name="comments",
                        to="reviews.review",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Control",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "random",
                    models.BooleanField(
                        help_text="Drawn from an earlier phase; otherwise a key paper of the team's."
                    ),
                ),
                (
                    "citation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="control",
                        to="reviews.citation",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="controls",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FullText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "retrieval",
                    models.CharField(
                        choices=[
                            ("sought", "Sought"),
                            ("retrieved", "Retrieved"),
                            ("not_retrieved", "Not retrieved"),
                        ],
                        default="sought",
                        max_length=15,
                    ),
                ),
                ("pdf_name", models.CharField(blank=True, max_length=255)),
                ("pdf_sha256", models.CharField(blank=True, max_length=64)),
                (
                    "study",
                    models.CharField(
                        blank=True, help_text="Reports with one name are one study.", max_length=200
                    ),
                ),
                (
                    "citation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="full_text",
                        to="reviews.citation",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="full_texts",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ranking",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "version",
                    models.CharField(default=screening.models.record.software_version, max_length=40),
                ),
                ("revision", models.PositiveIntegerField()),
                ("pool_version", models.PositiveIntegerField()),
                ("ranker", models.CharField(max_length=40)),
                (
                    "encoder",
                    models.CharField(blank=True, help_text="Empty if it ran on words alone.", max_length=300),
                ),
                (
                    "basis",
                    models.CharField(
                        help_text="What the order rests on: random, question or labels.", max_length=10
                    ),
                ),
                ("labels_used", models.PositiveIntegerField()),
                ("unread", models.PositiveIntegerField()),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rankings",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="QueueEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "shelf",
                    models.CharField(
                        choices=[
                            ("all", "All citations"),
                            ("abstracts", "With an abstract"),
                            ("titles", "Title only"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "route",
                    models.CharField(
                        choices=[
                            ("ranked", "Ranked"),
                            ("probe", "Probe"),
                            ("random", "Random"),
                            ("pilot", "Pilot"),
                            ("audit", "Audit"),
                            ("second_vote", "Second Vote"),
                        ],
                        max_length=12,
                    ),
                ),
                ("depth", models.PositiveIntegerField()),
                ("probability", models.FloatField()),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.citation"
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="queue", to="reviews.review"
                    ),
                ),
                (
                    "ranking",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.ranking"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RecallReport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("revision", models.PositiveIntegerField()),
                ("pool_version", models.PositiveIntegerField()),
                ("read", models.PositiveIntegerField()),
                ("found", models.PositiveIntegerField()),
                ("open", models.PositiveIntegerField()),
                ("unread", models.PositiveIntegerField()),
                ("target", models.FloatField()),
                ("test", models.JSONField(null=True)),
                ("forecast", models.JSONField(null=True)),
                (
                    "updates",
                    models.JSONField(
                        default=dict, help_text="The same figures for each search update, by number."
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="recall_reports",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sample",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "route",
                    models.CharField(
                        choices=[
                            ("ranked", "Ranked"),
                            ("probe", "Probe"),
                            ("random", "Random"),
                            ("pilot", "Pilot"),
                            ("audit", "Audit"),
                            ("second_vote", "Second Vote"),
                        ],
                        max_length=12,
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "closed",
                    models.DateTimeField(
                        help_text="When the owner ended it; it is served no more.", null=True
                    ),
                ),
                ("size", models.PositiveIntegerField()),
                ("drawn_from", models.PositiveIntegerField(help_text="How many were unread.")),
                ("pool_version", models.PositiveIntegerField()),
                ("found_before", models.PositiveIntegerField(default=0)),
                ("alpha", models.FloatField(help_text="The share of error that an audit spends.", null=True)),
                ("target", models.FloatField(null=True)),
                (
                    "ranking",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="screening.ranking",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="samples",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SampleItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("depth", models.PositiveIntegerField(null=True)),
                ("probability", models.FloatField()),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sample_items",
                        to="reviews.citation",
                    ),
                ),
                (
                    "sample",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="screening.sample",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Serving",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "stage",
                    models.CharField(
                        choices=[("abstract", "Title and abstract"), ("full_text", "Full text")],
                        max_length=10,
                    ),
                ),
                (
                    "place",
                    models.PositiveIntegerField(
                        help_text="Its place in the review's order of servings, from 1."
                    ),
                ),
                (
                    "route",
                    models.CharField(
                        choices=[
                            ("ranked", "Ranked"),
                            ("probe", "Probe"),
                            ("random", "Random"),
                            ("pilot", "Pilot"),
                            ("audit", "Audit"),
                            ("second_vote", "Second Vote"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "shelf",
                    models.CharField(
                        choices=[
                            ("all", "All citations"),
                            ("abstracts", "With an abstract"),
                            ("titles", "Title only"),
                        ],
                        default="all",
                        max_length=10,
                    ),
                ),
                ("pool_version", models.PositiveIntegerField(help_text="The pool that it was drawn from.")),
                (
                    "depth",
                    models.PositiveIntegerField(help_text="Its rank among the unread, from 0.", null=True),
                ),
                ("probability", models.FloatField(default=1)),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="servings",
                        to="reviews.citation",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.member"
                    ),
                ),
                (
                    "ranking",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="screening.ranking",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="servings",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[("abstract", "Title and abstract"), ("full_text", "Full text")],
                        max_length=10,
                    ),
                ),
                ("expires", models.DateTimeField()),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leases",
                        to="reviews.citation",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leases",
                        to="reviews.member",
                    ),
                ),
                (
                    "serving",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.serving"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "stage",
                    models.CharField(
                        choices=[("abstract", "Title and abstract"), ("full_text", "Full text")],
                        max_length=10,
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[("include", "Include"), ("exclude", "Exclude"), ("maybe", "Maybe")],
                        max_length=10,
                    ),
                ),
                (
                    "final",
                    models.BooleanField(
                        default=False, help_text="It settles the citation, whatever votes it needs."
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("served", "From the queue"),
                            ("hand", "Picked by hand"),
                            ("imported", "Imported"),
                            ("bulk", "In bulk"),
                        ],
                        max_length=10,
                    ),
                ),
                ("request_id", models.CharField(blank=True, max_length=200)),
                (
                    "bulk",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="screening.bulkaction",
                    ),
                ),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="reviews.citation",
                    ),
                ),
                (
                    "criteria",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.criteria"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="reviews.member",
                    ),
                ),
                (
                    "reason",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="reviews.reason",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="reviews.review",
                    ),
                ),
                (
                    "undoes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="undone_by",
                        to="screening.decision",
                    ),
                ),
                (
                    "serving",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="screening.serving",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Shard",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first_id", models.BigIntegerField()),
                ("last_id", models.BigIntegerField()),
                ("size", models.PositiveIntegerField()),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0, help_text="Files never change, so an edit names new ones."
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="shards",
                        to="reviews.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[("abstract", "Title and abstract"), ("full_text", "Full text")],
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("unread", "Unread"),
                            ("awaiting", "Awaiting a vote"),
                            ("maybe", "Maybe"),
                            ("conflict", "Conflict"),
                            ("included", "Included"),
                            ("excluded", "Excluded"),
                            ("bulk_excluded", "Excluded in bulk, unread"),
                        ],
                        max_length=15,
                    ),
                ),
                (
                    "label",
                    models.BooleanField(
                        help_text="What the model learns; it may reveal a blind vote.", null=True
                    ),
                ),
                ("votes_missing", models.PositiveSmallIntegerField()),
                ("first_decided", models.DateTimeField()),
                (
                    "citation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="reviews.citation",
                    ),
                ),
                (
                    "first_serving",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="screening.serving",
                    ),
                ),
                (
                    "reason",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="reviews.reason",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Stop",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("rule", models.CharField(max_length=12)),
                ("rule_met", models.BooleanField()),
                ("reason", models.TextField(blank=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.member"
                    ),
                ),
                (
                    "report",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="screening.recallreport",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="stops", to="reviews.review"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Tagging",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                (
                    "bulk",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="taggings",
                        to="screening.bulkaction",
                    ),
                ),
                (
                    "citation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="taggings",
                        to="reviews.citation",
                    ),
                ),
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
                        related_name="taggings",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[("include", "Include"), ("exclude", "Exclude"), ("maybe", "Maybe")],
                        max_length=10,
                    ),
                ),
                ("final", models.BooleanField()),
                (
                    "decision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="vote",
                        to="screening.decision",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="votes", to="reviews.member"
                    ),
                ),
                (
                    "standing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="screening.standing",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="ranking",
            index=models.Index(fields=["review", "id"], name="screening_r_review__f4e4ee_idx"),
        ),
        migrations.AddIndex(
            model_name="recallreport",
            index=models.Index(fields=["review", "id"], name="screening_r_review__8aec1e_idx"),
        ),
        migrations.AddConstraint(
            model_name="serving",
            constraint=models.UniqueConstraint(fields=("review", "place"), name="one_serving_per_place"),
        ),
        migrations.AddConstraint(
            model_name="lease",
            constraint=models.UniqueConstraint(fields=("member", "stage"), name="one_lease_per_stage"),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(
                condition=models.Q(("request_id", ""), _negated=True),
                fields=("member", "request_id"),
                name="one_decision_per_request",
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("undoes__isnull", False), ("verdict", "")),
                    models.Q(("undoes", None), ("verdict__in", ["include", "exclude", "maybe"])),
                    _connector="OR",
                ),
                name="a_verdict_or_an_undo",
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("origin", "served"), ("serving__isnull", False)),
                    models.Q(models.Q(("origin", "served"), _negated=True), ("serving", None)),
                    _connector="OR",
                ),
                name="a_served_decision_has_its_serving",
            ),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(
                fields=["review", "stage", "status", "first_decided"], name="screening_s_review__985b0b_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="standing",
            constraint=models.UniqueConstraint(fields=("citation", "stage"), name="one_standing_per_stage"),
        ),
        migrations.AddConstraint(
            model_name="tagging",
            constraint=models.UniqueConstraint(
                fields=("citation", "member", "name"), name="one_tag_per_member"
            ),
        ),
    ]
