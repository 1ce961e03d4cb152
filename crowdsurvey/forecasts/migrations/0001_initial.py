import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("seasons", "0001_initial"),
        ("survey", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Forecaster",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("computed", "Computed"),
                            ("expert", "Expert"),
                            ("imported", "Imported"),
                        ],
                        max_length=8,
                    ),
                ),
                ("method", models.CharField(max_length=120)),
                (
                    "crowd",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="survey.crowd",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="forecasters",
                        to="seasons.season",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Forecast",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("p_home", models.FloatField()),
                ("p_draw", models.FloatField(default=0)),
                ("p_away", models.FloatField()),
                (
                    "size",
                    models.PositiveIntegerField(
                        default=1, help_text="How many voices it was made from."
                    ),
                ),
                (
                    "fixture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="forecasts",
                        to="seasons.fixture",
                    ),
                ),
                (
                    "forecaster",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="forecasts",
                        to="forecasts.forecaster",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PackedPicks",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "data",
                    models.BinaryField(
                        help_text="Each participant id and pick as one number; the gaps between them, deflated."
                    ),
                ),
                (
                    "fixture",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="seasons.fixture",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Plan",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("method", models.CharField(max_length=120, verbose_name="primary method")),
                ("rival", models.CharField(max_length=120, verbose_name="compared with")),
                ("notes", models.TextField(blank=True, max_length=10000)),
                ("frozen_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "crowd",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="survey.crowd",
                    ),
                ),
                (
                    "season",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="plan",
                        to="seasons.season",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Breakdown",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "sides",
                    models.JSONField(
                        help_text="A `breakdowns.Side` for each of the season's outcomes."
                    ),
                ),
                (
                    "crowd",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="survey.crowd",
                    ),
                ),
                (
                    "fixture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="breakdowns",
                        to="seasons.fixture",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("fixture", "crowd"), name="one_breakdown_a_crowd"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="forecaster",
            constraint=models.UniqueConstraint(
                fields=("crowd", "method"), name="one_forecaster_a_crowd"
            ),
        ),
        migrations.AddConstraint(
            model_name="forecaster",
            constraint=models.UniqueConstraint(
                condition=models.Q(("crowd", None)),
                fields=("season", "method"),
                name="one_forecaster_a_method",
            ),
        ),
        migrations.AddConstraint(
            model_name="forecast",
            constraint=models.UniqueConstraint(
                fields=("forecaster", "fixture"), name="one_forecast_a_fixture"
            ),
        ),
    ]
