import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.db import migrations, models

import crowdsurvey.survey.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("seasons", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pseudonym",
                    models.CharField(
                        default=crowdsurvey.survey.models.new_pseudonym, max_length=16
                    ),
                ),
                (
                    "salt",
                    models.CharField(
                        default=crowdsurvey.survey.models.new_salt,
                        help_text="Goes into their answers' hashes, which say nothing once it is erased.",
                        max_length=32,
                    ),
                ),
                (
                    "imported_id",
                    models.CharField(
                        blank=True,
                        help_text="What an imported file calls this person.",
                        max_length=100,
                    ),
                ),
                ("consented_at", models.DateTimeField(blank=True, null=True)),
                (
                    "age_range",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("18–24", "18–24"),
                            ("25–34", "25–34"),
                            ("35–44", "35–44"),
                            ("45–54", "45–54"),
                            ("55–64", "55–64"),
                            ("65+", "65+"),
                        ],
                        max_length=5,
                    ),
                ),
                (
                    "gender",
                    models.CharField(
                        blank=True,
                        choices=[("woman", "Woman"), ("man", "Man"), ("other", "Another gender")],
                        max_length=5,
                    ),
                ),
                (
                    "nickname",
                    models.CharField(
                        blank=True,
                        help_text="Choosing one puts them on the public standings.",
                        max_length=30,
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="seasons.season",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Contact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("outside_id", models.CharField(blank=True, max_length=64)),
                (
                    "study_id",
                    models.CharField(
                        blank=True, help_text="Of their latest arrival.", max_length=64
                    ),
                ),
                (
                    "session_id",
                    models.CharField(
                        blank=True, help_text="Of their latest arrival.", max_length=64
                    ),
                ),
                ("invited", models.BooleanField(default=False)),
                ("wants_reminders", models.BooleanField(default=True)),
                ("last_seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="contacts",
                        to="seasons.season",
                    ),
                ),
                (
                    "participant",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="contact",
                        to="survey.participant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ballot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "knowledge",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        choices=[
                            (5, "Extremely knowledgeable"),
                            (4, "Very knowledgeable"),
                            (3, "Moderately knowledgeable"),
                            (2, "Slightly knowledgeable"),
                            (1, "Not knowledgeable at all"),
                        ],
                        null=True,
                    ),
                ),
                (
                    "order",
                    models.JSONField(
                        default=list, help_text="Fixture ids, in the order of asking."
                    ),
                ),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                (
                    "games_began_at",
                    models.DateTimeField(blank=True, help_text="After any quiz.", null=True),
                ),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("quiz_score", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "study_id",
                    models.CharField(
                        blank=True, help_text="The recruitment site's.", max_length=64
                    ),
                ),
                (
                    "session_id",
                    models.CharField(
                        blank=True, help_text="The recruitment site's.", max_length=64
                    ),
                ),
                ("speeder", models.BooleanField(default=False)),
                ("straight_liner", models.BooleanField(default=False)),
                (
                    "exclusion",
                    models.CharField(
                        blank=True,
                        help_text="Why it is left out of every crowd, if it is.",
                        max_length=200,
                    ),
                ),
                ("imported", models.BooleanField(default=False)),
                (
                    "staged_by",
                    models.BigIntegerField(
                        blank=True,
                        help_text="Set while an import is still writing or discarding this ballot, which hides it.",
                        null=True,
                    ),
                ),
                (
                    "week",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="ballots",
                        to="seasons.week",
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ballots",
                        to="survey.participant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pick",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Home"), (1, "Draw"), (2, "Away")]
                    ),
                ),
                (
                    "confidence",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        choices=[
                            (1, "Guess"),
                            (2, "Low confidence"),
                            (3, "Moderate confidence"),
                            (4, "High confidence"),
                            (5, "Very high confidence"),
                        ],
                        null=True,
                    ),
                ),
                ("agreement", models.FloatField(blank=True, null=True)),
                ("expect_home", models.FloatField(blank=True, null=True)),
                ("expect_draw", models.FloatField(blank=True, null=True)),
                ("expect_away", models.FloatField(blank=True, null=True)),
                ("answered_at", models.DateTimeField(blank=True, null=True)),
                (
                    "seconds",
                    models.FloatField(
                        blank=True,
                        help_text="From the ballot's step before to the first saving.",
                        null=True,
                    ),
                ),
                (
                    "fixture",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="answers",
                        to="seasons.fixture",
                    ),
                ),
                (
                    "ballot",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="survey.ballot",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["fixture", "id"], name="answers_in_order")],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("ballot", "fixture"), name="one_answer_a_fixture"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Crowd",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField()),
                ("name", models.CharField(max_length=100)),
                (
                    "min_knowledge",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        choices=[
                            (5, "Extremely knowledgeable"),
                            (4, "Very knowledgeable"),
                            (3, "Moderately knowledgeable"),
                            (2, "Slightly knowledgeable"),
                            (1, "Not knowledgeable at all"),
                        ],
                        null=True,
                        verbose_name="rated themselves at least",
                    ),
                ),
                (
                    "max_knowledge",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        choices=[
                            (5, "Extremely knowledgeable"),
                            (4, "Very knowledgeable"),
                            (3, "Moderately knowledgeable"),
                            (2, "Slightly knowledgeable"),
                            (1, "Not knowledgeable at all"),
                        ],
                        null=True,
                        verbose_name="rated themselves at most",
                    ),
                ),
                (
                    "min_quiz_score",
                    models.PositiveSmallIntegerField(
                        blank=True, null=True, verbose_name="right answers in the quiz, at least"
                    ),
                ),
                (
                    "min_age",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("18–24", "18–24"),
                            ("25–34", "25–34"),
                            ("35–44", "35–44"),
                            ("45–54", "45–54"),
                            ("55–64", "55–64"),
                            ("65+", "65+"),
                        ],
                        max_length=5,
                        verbose_name="youngest age range",
                    ),
                ),
                (
                    "max_age",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("18–24", "18–24"),
                            ("25–34", "25–34"),
                            ("35–44", "35–44"),
                            ("45–54", "45–54"),
                            ("55–64", "55–64"),
                            ("65+", "65+"),
                        ],
                        max_length=5,
                        verbose_name="oldest age range",
                    ),
                ),
                (
                    "gender",
                    models.CharField(
                        blank=True,
                        choices=[("woman", "Woman"), ("man", "Man"), ("other", "Another gender")],
                        max_length=5,
                    ),
                ),
                (
                    "without_speeders",
                    models.BooleanField(default=False, verbose_name="leave out speeders"),
                ),
                (
                    "without_straight_liners",
                    models.BooleanField(default=False, verbose_name="leave out straight-liners"),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="crowds",
                        to="seasons.season",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("season", "slug"), name="one_crowd_a_slug")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                fields=("pseudonym", "season"), name="one_person_a_pseudonym"
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                condition=models.Q(("imported_id", ""), _negated=True),
                fields=("season", "imported_id"),
                name="one_participant_an_imported_id",
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                models.F("season"),
                django.db.models.functions.text.Lower("nickname"),
                condition=models.Q(("nickname", ""), _negated=True),
                name="one_person_a_nickname",
            ),
        ),
        migrations.AddConstraint(
            model_name="contact",
            constraint=models.UniqueConstraint(
                fields=("season", "email", "outside_id"), name="one_contact"
            ),
        ),
        migrations.AddIndex(
            model_name="ballot",
            index=models.Index(
                condition=models.Q(("staged_by__isnull", False)),
                fields=["staged_by"],
                name="staged",
            ),
        ),
        migrations.AddIndex(
            model_name="ballot",
            index=models.Index(fields=["week", "id"], name="ballots_in_order"),
        ),
        migrations.AddIndex(
            model_name="ballot",
            index=models.Index(
                condition=models.Q(("staged_by", None)),
                fields=["week", "knowledge", "imported", "finished_at"],
                name="turnout",
            ),
        ),
        migrations.AddConstraint(
            model_name="ballot",
            constraint=models.UniqueConstraint(
                condition=models.Q(("staged_by", None)),
                fields=("participant", "week"),
                name="one_ballot_a_week",
            ),
        ),
    ]
