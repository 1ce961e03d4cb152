import secrets
from typing import ClassVar

from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.text import get_text_list
from django.utils.translation import gettext_lazy as _

from crowdsurvey.seasons.models import Fixture, Outcome, Season, Week


def new_pseudonym() -> str:
    """Starts with a letter, so that no spreadsheet takes it for a number."""
    return f"p{secrets.token_hex(8)[1:]}"


def new_salt() -> str:
    return f"s{secrets.token_hex(16)[1:]}"


class Knowledge(models.IntegerChoices):
    EXTREMELY = 5, _("Extremely knowledgeable")
    VERY = 4, _("Very knowledgeable")
    MODERATELY = 3, _("Moderately knowledgeable")
    SLIGHTLY = 2, _("Slightly knowledgeable")
    NOT_AT_ALL = 1, _("Not knowledgeable at all")


class Confidence(models.IntegerChoices):
    GUESS = 1, _("Guess")
    LOW = 2, _("Low confidence")
    MODERATE = 3, _("Moderate confidence")
    HIGH = 4, _("High confidence")
    VERY_HIGH = 5, _("Very high confidence")


class Participant(models.Model):
    AGE_RANGES = [(span, span) for span in ("18–24", "25–34", "35–44", "45–54", "55–64", "65+")]

    class Gender(models.TextChoices):
        WOMAN = "woman", _("Woman")
        MAN = "man", _("Man")
        OTHER = "other", _("Another gender")

    season = models.ForeignKey(Season, models.CASCADE, related_name="participants")
    pseudonym = models.CharField(max_length=16, default=new_pseudonym)
    salt = models.CharField(
        max_length=32,
        default=new_salt,
        help_text="Goes into their answers' hashes, which say nothing once it is erased.",
    )
    imported_id = models.CharField(
        max_length=100, blank=True, help_text="What an imported file calls this person."
    )
    consented_at = models.DateTimeField(null=True, blank=True)
    age_range = models.CharField(max_length=5, choices=AGE_RANGES, blank=True)
    gender = models.CharField(max_length=5, choices=Gender, blank=True)
    nickname = models.CharField(
        max_length=30, blank=True, help_text="Choosing one puts them on the public standings."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pseudonym", "season"], name="one_person_a_pseudonym"),
            models.UniqueConstraint(
                fields=["season", "imported_id"],
                condition=~Q(imported_id=""),
                name="one_participant_an_imported_id",
            ),
            models.UniqueConstraint(
                "season", Lower("nickname"), condition=~Q(nickname=""), name="one_person_a_nickname"
            ),
        ]

    def __str__(self) -> str:
        return self.pseudonym


class Contact(models.Model):
    """Who a participant is in the world. Only a season's admins may see it."""

    participant = models.OneToOneField(Participant, models.CASCADE, related_name="contact")
    season = models.ForeignKey(Season, models.CASCADE, related_name="contacts")
    email = models.EmailField(blank=True)
    outside_id = models.CharField(max_length=64, blank=True)
    study_id = models.CharField(max_length=64, blank=True, help_text="Of their latest arrival.")
    session_id = models.CharField(max_length=64, blank=True, help_text="Of their latest arrival.")
    invited = models.BooleanField(default=False)
    wants_reminders = models.BooleanField(default=True)
    last_seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["season", "email", "outside_id"], name="one_contact")
        ]

    def __str__(self) -> str:
        return self.email or self.outside_id


class PublishedBallots(models.Manager["Ballot"]):
    def get_queryset(self) -> models.QuerySet["Ballot"]:
        return super().get_queryset().filter(staged_by=None)


class Ballot(models.Model):
    """One participant's form for one week."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="ballots")
    week = models.ForeignKey(Week, models.RESTRICT, related_name="ballots", db_index=False)
    knowledge = models.PositiveSmallIntegerField(choices=Knowledge, null=True, blank=True)
    order = models.JSONField(default=list, help_text="Fixture ids, in the order of asking.")
    started_at = models.DateTimeField(null=True, blank=True)
    games_began_at = models.DateTimeField(null=True, blank=True, help_text="After any quiz.")
    finished_at = models.DateTimeField(null=True, blank=True)
    quiz_score = models.PositiveSmallIntegerField(null=True, blank=True)
    study_id = models.CharField(max_length=64, blank=True, help_text="The recruitment site's.")
    session_id = models.CharField(max_length=64, blank=True, help_text="The recruitment site's.")
    speeder = models.BooleanField(default=False)
    straight_liner = models.BooleanField(default=False)
    exclusion = models.CharField(
        max_length=200, blank=True, help_text="Why it is left out of every crowd, if it is."
    )
    imported = models.BooleanField(default=False)
    staged_by = models.BigIntegerField(
        null=True,
        blank=True,
        help_text="Set while an import is still writing or discarding this ballot, which hides it.",
    )

    objects: ClassVar[PublishedBallots] = PublishedBallots()
    with_staged: ClassVar[models.Manager["Ballot"]] = models.Manager()

    class Meta:
        indexes = [
            models.Index(fields=["staged_by"], condition=Q(staged_by__isnull=False), name="staged"),
            models.Index(fields=["week", "id"], name="ballots_in_order"),
            # The overview counts a week's turnout from this alone.
            models.Index(
                fields=["week", "knowledge", "imported", "finished_at"],
                condition=Q(staged_by=None),
                name="turnout",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["participant", "week"],
                condition=Q(staged_by=None),
                name="one_ballot_a_week",
            )
        ]

    def __str__(self) -> str:
        return f"{self.participant}, {self.week}"

    @property
    def seconds_taken(self) -> float | None:
        began, ended = self.games_began_at, self.finished_at
        return (ended - began).total_seconds() if began and ended else None


class Answer(models.Model):
    """Reach answers through `Ballot.objects`, which leaves out an unfinished import's."""

    ballot = models.ForeignKey(Ballot, models.CASCADE, related_name="answers", db_index=False)
    fixture = models.ForeignKey(Fixture, models.RESTRICT, related_name="answers", db_index=False)
    pick = models.PositiveSmallIntegerField(choices=Outcome)
    confidence = models.PositiveSmallIntegerField(choices=Confidence, null=True, blank=True)
    # Percentages: `agreement` with two outcomes, the three expected shares with three.
    agreement = models.FloatField(null=True, blank=True)
    expect_home = models.FloatField(null=True, blank=True)
    expect_draw = models.FloatField(null=True, blank=True)
    expect_away = models.FloatField(null=True, blank=True)
    answered_at = models.DateTimeField(null=True, blank=True)
    seconds = models.FloatField(
        null=True, blank=True, help_text="From the ballot's step before to the first saving."
    )

    class Meta:
        indexes = [models.Index(fields=["fixture", "id"], name="answers_in_order")]
        constraints = [
            models.UniqueConstraint(fields=["ballot", "fixture"], name="one_answer_a_fixture")
        ]

    def __str__(self) -> str:
        return f"{self.ballot}: {self.fixture}"


def share_fields(season: Season) -> list[str]:
    """The fields of an answer that say what the others are expected to pick."""
    if season.outcome_count == 2:
        return ["agreement"]
    return ["expect_home", "expect_draw", "expect_away"]


class Crowd(models.Model):
    """A named rule that selects ballots."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="crowds")
    slug = models.SlugField()
    name = models.CharField(max_length=100)
    min_knowledge = models.PositiveSmallIntegerField(
        "rated themselves at least", choices=Knowledge, null=True, blank=True
    )
    max_knowledge = models.PositiveSmallIntegerField(
        "rated themselves at most", choices=Knowledge, null=True, blank=True
    )
    min_quiz_score = models.PositiveSmallIntegerField(
        "right answers in the quiz, at least", null=True, blank=True
    )
    min_age = models.CharField(
        "youngest age range", max_length=5, choices=Participant.AGE_RANGES, blank=True
    )
    max_age = models.CharField(
        "oldest age range", max_length=5, choices=Participant.AGE_RANGES, blank=True
    )
    gender = models.CharField(max_length=5, choices=Participant.Gender, blank=True)
    without_speeders = models.BooleanField("leave out speeders", default=False)
    without_straight_liners = models.BooleanField("leave out straight-liners", default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["season", "slug"], name="one_crowd_a_slug")]

    def __str__(self) -> str:
        return self.name

    @property
    def age_ranges(self) -> list[str]:
        """Those that the rule allows; empty if it says nothing of age."""
        spans = [span for span, _label in Participant.AGE_RANGES]
        first, last = spans.index(self.min_age or spans[0]), spans.index(self.max_age or spans[-1])
        return spans[first : last + 1] if self.min_age or self.max_age else []

    @property
    def rule(self) -> str:
        parts = []
        if self.min_knowledge or self.max_knowledge:
            parts.append(f"rated themselves {self._knowledge_in_words()}")
        if self.min_quiz_score is not None:
            parts.append(f"scored at least {self.min_quiz_score} in the quiz")
        if ages := self.age_ranges:
            oldest = "or over" if ages[-1].endswith("+") else f"to {ages[-1][-2:]}"
            parts.append(f"are aged {ages[0][:2]} {oldest}")
        if self.gender:
            parts.append(f"gave their gender as “{self.get_gender_display().lower()}”")
        who = f"People who {get_text_list([*parts], 'and')}"
        flags = {"speeders": self.without_speeders, "straight-liners": self.without_straight_liners}
        if left_out := [name for name, chosen in flags.items() if chosen]:
            return f"{who if parts else 'Everyone'}, leaving out {' and '.join(left_out)}."
        return f"{who}." if parts else "Every ballot that is not excluded."

    def _knowledge_in_words(self) -> str:
        low = Knowledge(self.min_knowledge or min(Knowledge))
        high = Knowledge(self.max_knowledge or max(Knowledge))
        if low == high:
            return low.label.lower()
        if high == max(Knowledge):
            return f"at least {low.label.lower()}"
        if low == min(Knowledge):
            return f"at most {high.label.lower()}"
        return f"from {low.label.lower()} to {high.label.lower()}"
