import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("exchange", "0001_initial"),
        ("seasons", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Feed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.URLField(max_length=1000)),
                ("due_at", models.DateTimeField()),
                (
                    "read_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="The last success."
                    ),
                ),
                (
                    "failures",
                    models.PositiveIntegerField(default=0, help_text="Since the last success."),
                ),
                ("error", models.TextField(blank=True)),
                ("notes", models.JSONField(default=list)),
                (
                    "first_reading",
                    models.OneToOneField(
                        help_text="The preview. Confirming it starts the feed, and its options hold from then on.",
                        on_delete=django.db.models.deletion.CASCADE,
                        to="exchange.upload",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="feeds",
                        to="seasons.season",
                    ),
                ),
            ],
        ),
    ]
