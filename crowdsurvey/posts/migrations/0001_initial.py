import django.db.models.deletion
from django.db import migrations, models

import crowdsurvey.seasons.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("seasons", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "written_by",
                    models.BigIntegerField(default=0, help_text="The id that its import had."),
                ),
                (
                    "key",
                    models.BigIntegerField(
                        help_text="A hash of its source's id, so that it counts once."
                    ),
                ),
                ("author", models.CharField(blank=True, max_length=200)),
                (
                    "author_key",
                    models.BigIntegerField(
                        blank=True,
                        help_text="A hash of the author. Without one, it is its own author.",
                        null=True,
                    ),
                ),
                (
                    "at",
                    models.DateTimeField(
                        help_text="When it was written or, if later, last edited."
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("followers", models.BigIntegerField(blank=True, null=True)),
                ("friends", models.BigIntegerField(blank=True, null=True)),
                (
                    "season",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="posts",
                        to="seasons.season",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "written_by",
                    models.BigIntegerField(default=0, help_text="The id that its import had."),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("strong", "Strong"),
                            ("weak", "Weak"),
                            ("support", "Support"),
                            ("third_person", "Third Person"),
                            ("retweet", "Retweet"),
                            ("question", "Question"),
                            ("condition", "Condition"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "pick",
                    models.PositiveSmallIntegerField(
                        blank=True, choices=[(0, "Home"), (1, "Draw"), (2, "Away")], null=True
                    ),
                ),
                (
                    "negated",
                    models.BooleanField(
                        default=False, help_text="It says that this will not happen."
                    ),
                ),
                (
                    "score",
                    models.CharField(
                        blank=True, help_text="Such as 2-1, the winner first.", max_length=9
                    ),
                ),
                (
                    "spans",
                    models.JSONField(
                        default=list, help_text="The matched words, as [start, end] pairs."
                    ),
                ),
                (
                    "review",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "As extracted"),
                            ("corrected", "Corrected"),
                            ("rejected", "Rejected"),
                        ],
                        default="",
                        max_length=9,
                    ),
                ),
                (
                    "champion",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="title_predictions",
                        to="seasons.team",
                    ),
                ),
                (
                    "fixture",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="predictions",
                        to="seasons.fixture",
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="predictions",
                        to="posts.post",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="UnfinishedImport",
            fields=[
                (
                    "id",
                    models.BigIntegerField(
                        default=crowdsurvey.seasons.models.new_revision,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="seasons.season",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "written_by",
                    models.BigIntegerField(default=0, help_text="The id that its import had."),
                ),
                (
                    "side",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Home"), (1, "Draw"), (2, "Away")]
                    ),
                ),
                ("post_key", models.BigIntegerField()),
                ("at", models.DateTimeField()),
                (
                    "fixture",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mentions",
                        to="seasons.fixture",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("fixture", "side", "post_key"), name="one_mention"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.UniqueConstraint(fields=("season", "key"), name="one_post_a_key"),
        ),
    ]
