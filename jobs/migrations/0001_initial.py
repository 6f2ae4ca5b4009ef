import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=40)),
                ("args", models.JSONField(default=dict)),
                ("lane", models.CharField(choices=[("quick", "Quick"), ("slow", "Slow")], max_length=10)),
                ("priority", models.SmallIntegerField(default=0, help_text="Lower runs first.")),
                (
                    "scope",
                    models.CharField(
                        help_text="Whose job this is; the access module checks it.", max_length=40
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        blank=True, help_text="Jobs with one key run singly, in order.", max_length=80
                    ),
                ),
                (
                    "absorbs",
                    models.BooleanField(
                        default=False, help_text="Not yet started, so it serves later requests too."
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("waiting", "Waiting for its children"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("run_after", models.DateTimeField(default=django.utils.timezone.now)),
                ("lease", models.UUIDField(null=True)),
                ("lease_expires", models.DateTimeField(null=True)),
                ("failures", models.SmallIntegerField(default=0)),
                ("progress", models.FloatField(default=0)),
                ("message", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
                ("result", models.JSONField(default=dict)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished", models.DateTimeField(null=True)),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="children",
                        to="jobs.job",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["state", "lane"], name="jobs_job_state_0526ad_idx"),
                    models.Index(fields=["key", "state"], name="jobs_job_key_0cd3ac_idx"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("absorbs", True)),
                        fields=("key",),
                        name="one_absorbing_job_per_key",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("state", "running"), models.Q(("key", ""), _negated=True)),
                        fields=("key",),
                        name="one_running_job_per_key",
                    ),
                ],
            },
        ),
    ]
