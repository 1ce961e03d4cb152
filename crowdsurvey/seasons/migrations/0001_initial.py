import secrets

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import crowdsurvey.seasons.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Season",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "slug",
                    models.SlugField(
                        error_messages={"unique": "Another season has this short name."},
                        unique=True,
                        verbose_name="short name",
                    ),
                ),
                (
                    "league",
                    models.CharField(
                        choices=[
                            ("nfl", "NFL"),
                            ("football", "Football (soccer)"),
                            ("other", "Another sport"),
                        ],
                        default="nfl",
                        max_length=20,
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(
                        max_length=64, validators=[crowdsurvey.seasons.models.validate_time_zone]
                    ),
                ),
                (
                    "outcome_count",
                    models.PositiveSmallIntegerField(choices=[(2, "two"), (3, "three")]),
                ),
                (
                    "closing",
                    models.CharField(
                        choices=[
                            ("week", "All at once, at the week's first kick-off"),
                            ("game", "Each game at its own kick-off"),
                        ],
                        default="week",
                        max_length=4,
                        verbose_name="games close",
                    ),
                ),
                ("consent_text", models.TextField(blank=True, max_length=20000)),
                (
                    "ask_demographics",
                    models.BooleanField(default=True, verbose_name="ask for age range and gender"),
                ),
                (
                    "protocol",
                    models.CharField(
                        choices=[
                            ("paper", "The paper's: one game at a time, with no way back"),
                            ("relaxed", "Relaxed: answers can be changed until closing"),
                        ],
                        default="paper",
                        max_length=7,
                    ),
                ),
                (
                    "way_in",
                    models.CharField(
                        choices=[
                            ("link", "An open link"),
                            ("panel", "A returning panel, who sign in by e-mail"),
                            ("prolific", "Prolific"),
                            ("connect", "CloudResearch Connect"),
                        ],
                        default="link",
                        max_length=8,
                    ),
                ),
                (
                    "invited_only",
                    models.BooleanField(default=False, verbose_name="only people whom you invite"),
                ),
                (
                    "completion",
                    models.CharField(
                        blank=True, max_length=500, verbose_name="completion code or link"
                    ),
                ),
                (
                    "weekly_quota",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000000),
                        ],
                    ),
                ),
                (
                    "fresh_people",
                    models.BooleanField(default=False, verbose_name="fresh people each week"),
                ),
                (
                    "hourly_limit",
                    models.PositiveIntegerField(
                        default=1000,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000000),
                        ],
                        verbose_name="new people an hour from one address",
                    ),
                ),
                (
                    "public_standings",
                    models.BooleanField(default=False, verbose_name="a public standings page"),
                ),
                ("quiz", models.JSONField(blank=True, default=list)),
                (
                    "setting_up",
                    models.BooleanField(
                        default=False, help_text="The guided set-up is unfinished."
                    ),
                ),
                ("simulated", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "revision",
                    models.BigIntegerField(default=crowdsurvey.seasons.models.new_revision),
                ),
                (
                    "forecast_revision",
                    models.BigIntegerField(
                        default=0,
                        help_text="The revision from which the stored forecasts were computed.",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at"],
            },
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
                ("email", models.EmailField(max_length=254, verbose_name="e-mail address")),
                (
                    "role",
                    models.CharField(
                        choices=[("admin", "Admin"), ("researcher", "Researcher")],
                        default="researcher",
                        max_length=10,
                    ),
                ),
                (
                    "token",
                    models.CharField(default=secrets.token_urlsafe, max_length=64, unique=True),
                ),
                ("expires_at", models.DateTimeField()),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="seasons.season",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("actor", models.CharField(max_length=254)),
                ("text", models.TextField()),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="seasons.season",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("aliases", models.JSONField(blank=True, default=list)),
                ("imported_rating", models.FloatField(blank=True, null=True)),
                (
                    "carried_rating",
                    models.FloatField(
                        blank=True,
                        help_text="Elo carried over from earlier seasons' results.",
                        null=True,
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="teams",
                        to="seasons.season",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Week",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(help_text="A number, or a name such as Final.", max_length=50),
                ),
                (
                    "chosen_opening",
                    models.DateTimeField(
                        blank=True, null=True, validators=[crowdsurvey.seasons.models.validate_year]
                    ),
                ),
                (
                    "chosen_closing",
                    models.DateTimeField(
                        blank=True, null=True, validators=[crowdsurvey.seasons.models.validate_year]
                    ),
                ),
                (
                    "completion",
                    models.CharField(
                        blank=True, max_length=500, verbose_name="completion code or link"
                    ),
                ),
                ("position", models.PositiveIntegerField(default=0)),
                ("opens_at", models.DateTimeField(blank=True, null=True)),
                ("closes_at", models.DateTimeField(blank=True, null=True)),
                (
                    "needs_aggregating",
                    models.BooleanField(
                        default=False,
                        help_text="The answers that count have changed since they were aggregated.",
                    ),
                ),
                (
                    "aggregated_revision",
                    models.BigIntegerField(
                        default=0, help_text="The season's revision when they last were."
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="weeks",
                        to="seasons.season",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Fixture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        default=crowdsurvey.seasons.models.new_code,
                        help_text="Names it in exports and seals, for good.",
                        max_length=16,
                    ),
                ),
                (
                    "kickoff",
                    models.DateTimeField(
                        validators=[crowdsurvey.seasons.models.validate_year],
                        verbose_name="kick-off",
                    ),
                ),
                (
                    "overruled_kickoff",
                    models.DateTimeField(
                        blank=True,
                        help_text="What an admin moved it from, which no feed may restore.",
                        null=True,
                    ),
                ),
                ("neutral", models.BooleanField(default=False, verbose_name="neutral ground")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("scheduled", "Scheduled"),
                            ("final", "Final"),
                            ("postponed", "Postponed"),
                            ("void", "Void"),
                        ],
                        default="scheduled",
                        max_length=9,
                    ),
                ),
                ("home_score", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("away_score", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "result_by_admin",
                    models.BooleanField(
                        default=False,
                        help_text="An admin set the status or score, so no feed may change it.",
                    ),
                ),
                ("home_rank", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("away_rank", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "home_odds",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1.001)],
                    ),
                ),
                (
                    "draw_odds",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1.001)],
                    ),
                ),
                (
                    "away_odds",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1.001)],
                    ),
                ),
                ("closes_at", models.DateTimeField(blank=True, null=True)),
                ("closed", models.BooleanField(default=False)),
                (
                    "away",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="seasons.team",
                    ),
                ),
                (
                    "home",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="seasons.team",
                    ),
                ),
                (
                    "winner",
                    models.ForeignKey(
                        blank=True,
                        help_text="Who went through after extra time or penalties, if the score was level.",
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="seasons.team",
                    ),
                ),
                (
                    "week",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="fixtures",
                        to="seasons.week",
                    ),
                ),
            ],
            options={
                "ordering": ["kickoff", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Membership",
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
                        choices=[("admin", "Admin"), ("researcher", "Researcher")], max_length=10
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="seasons.season",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("season", "user"), name="one_role_a_season")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="team",
            constraint=models.UniqueConstraint(fields=("season", "name"), name="one_team_a_name"),
        ),
        migrations.AddConstraint(
            model_name="week",
            constraint=models.UniqueConstraint(fields=("season", "name"), name="one_week_a_name"),
        ),
        migrations.AddIndex(
            model_name="fixture",
            index=models.Index(
                condition=models.Q(("closed", False)), fields=["closes_at"], name="unclosed"
            ),
        ),
        migrations.AddConstraint(
            model_name="fixture",
            constraint=models.UniqueConstraint(
                fields=("week", "home", "away"), name="one_fixture_a_week"
            ),
        ),
        migrations.AddConstraint(
            model_name="fixture",
            constraint=models.CheckConstraint(
                condition=models.Q(("home", models.F("away")), _negated=True), name="two_teams"
            ),
        ),
        migrations.AddConstraint(
            model_name="fixture",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("away_score__isnull", False),
                        ("home_score__isnull", False),
                        ("status", "final"),
                    ),
                    models.Q(
                        models.Q(("status", "final"), _negated=True),
                        ("away_score__isnull", True),
                        ("home_score__isnull", True),
                    ),
                    _connector="OR",
                ),
                name="scores_only_when_final",
            ),
        ),
    ]
