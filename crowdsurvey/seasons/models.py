import re
import secrets
from datetime import datetime
from typing import ClassVar
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from crowdsurvey.seasons.leagues import LEAGUES, League

YEARS = range(1850, 2201)
_HEADCOUNT = [MinValueValidator(1), MaxValueValidator(10_000_000)]


def new_revision() -> int:
    """Random rather than counted, so that a restored backup never repeats a revision."""
    return secrets.randbits(62)


def new_code() -> str:
    """Starts with a letter, so that no spreadsheet takes it for a number."""
    return f"g{secrets.token_hex(7)}"


def validate_time_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(f"“{name}” is not a time zone. Use a name such as Europe/London.")


def validate_year(moment: datetime) -> None:
    if moment.year not in YEARS:
        raise ValidationError(f"Give a year from {YEARS[0]} to {YEARS[-1]}.")


class Outcome(models.IntegerChoices):
    HOME = 0
    DRAW = 1
    AWAY = 2


UNFINISHED = "~unfinished"
"""The slug of a season that is still being restored. Nobody can choose it, and no URL has it."""


class FinishedSeasons(models.Manager["Season"]):
    def get_queryset(self) -> models.QuerySet["Season"]:
        return super().get_queryset().exclude(slug=UNFINISHED)


class Season(models.Model):
    """Change a season, or anything in it, inside `schedule.changing`."""

    class Closing(models.TextChoices):
        WEEK = "week", "All at once, at the week's first kick-off"
        GAME = "game", "Each game at its own kick-off"

    class WayIn(models.TextChoices):
        LINK = "link", "An open link"
        PANEL = "panel", "A returning panel, who sign in by e-mail"
        PROLIFIC = "prolific", "Prolific"
        CONNECT = "connect", "CloudResearch Connect"

    class Protocol(models.TextChoices):
        PAPER = "paper", "The paper's: one game at a time, with no way back"
        RELAXED = "relaxed", "Relaxed: answers can be changed until closing"

    name = models.CharField(max_length=100)
    slug = models.SlugField(
        "short name", unique=True, error_messages={"unique": "Another season has this short name."}
    )
    league = models.CharField(
        max_length=20,
        choices=[(key, league.name) for key, league in LEAGUES.items()],
        default="nfl",
    )
    time_zone = models.CharField(max_length=64, validators=[validate_time_zone])
    outcome_count = models.PositiveSmallIntegerField(choices=[(2, "two"), (3, "three")])
    closing = models.CharField("games close", max_length=4, choices=Closing, default=Closing.WEEK)
    consent_text = models.TextField(blank=True, max_length=20_000)
    ask_demographics = models.BooleanField("ask for age range and gender", default=True)
    protocol = models.CharField(max_length=7, choices=Protocol, default=Protocol.PAPER)
    way_in = models.CharField(max_length=8, choices=WayIn, default=WayIn.LINK)
    invited_only = models.BooleanField("only people whom you invite", default=False)
    completion = models.CharField("completion code or link", max_length=500, blank=True)
    weekly_quota = models.PositiveIntegerField(null=True, blank=True, validators=_HEADCOUNT)
    fresh_people = models.BooleanField("fresh people each week", default=False)
    hourly_limit = models.PositiveIntegerField(
        "new people an hour from one address", default=1000, validators=_HEADCOUNT
    )
    public_standings = models.BooleanField("a public standings page", default=False)
    quiz = models.JSONField(default=list, blank=True)
    setting_up = models.BooleanField(default=False, help_text="The guided set-up is unfinished.")
    simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    revision = models.BigIntegerField(default=new_revision)
    forecast_revision = models.BigIntegerField(
        default=0, help_text="The revision from which the stored forecasts were computed."
    )

    objects: ClassVar[FinishedSeasons] = FinishedSeasons()
    with_unfinished: ClassVar[models.Manager["Season"]] = models.Manager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("dashboard", args=[self.slug])

    @property
    def form_url(self) -> str:
        return settings.PUBLIC_URL + reverse("form", args=[self.slug])

    @property
    def recruited(self) -> bool:
        """Whether participants come from a recruitment site, and go back to it."""
        return self.way_in in (self.WayIn.PROLIFIC, self.WayIn.CONNECT)

    @property
    def mail_topic(self) -> str:
        return f"season:{self.pk}"

    @property
    def standard_consent(self) -> str:
        return render_to_string("survey/standard_consent.txt", {"season": self}).strip()

    @property
    def consent(self) -> str:
        return self.consent_text or self.standard_consent

    @property
    def rules(self) -> League:
        return LEAGUES[self.league]

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def outcomes(self) -> list[Outcome]:
        """What can be picked, in the order of every array of probabilities."""
        return list(Outcome) if self.outcome_count == 3 else [Outcome.HOME, Outcome.AWAY]

    @property
    def fixtures(self) -> "models.QuerySet[Fixture]":
        return Fixture.objects.filter(week__season=self)

    def has_picks(self) -> bool:
        """Whether anything is stored that depends on the number of outcomes."""
        return (
            self.weeks.filter(ballots__isnull=False).exists()
            or self.forecasters.exclude(kind="computed").exists()
        )


class Team(models.Model):
    """Teams belong to one season, so that editing them cannot change another study."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=100)
    aliases = models.JSONField(default=list, blank=True)
    imported_rating = models.FloatField(null=True, blank=True)
    carried_rating = models.FloatField(
        null=True, blank=True, help_text="Elo carried over from earlier seasons' results."
    )

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["season", "name"], name="one_team_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def starting_rating(self) -> float | None:
        return self.carried_rating if self.imported_rating is None else self.imported_rating


class Week(models.Model):
    season = models.ForeignKey(Season, models.CASCADE, related_name="weeks")
    name = models.CharField(max_length=50, help_text="A number, or a name such as Final.")
    chosen_opening = models.DateTimeField(null=True, blank=True, validators=[validate_year])
    chosen_closing = models.DateTimeField(null=True, blank=True, validators=[validate_year])
    completion = models.CharField("completion code or link", max_length=500, blank=True)
    # `schedule` derives these three. A week without fixtures has no times.
    position = models.PositiveIntegerField(default=0)
    opens_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    needs_aggregating = models.BooleanField(
        default=False, help_text="The answers that count have changed since they were aggregated."
    )

    aggregated_revision = models.BigIntegerField(
        default=0, help_text="The season's revision when they last were."
    )

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["season", "name"], name="one_week_a_name")]

    def __str__(self) -> str:
        return gettext("Week %s") % self.name if self.name.isdecimal() else self.name

    def get_absolute_url(self) -> str:
        return reverse("week", args=[self.season.slug, self.pk])

    @staticmethod
    def tidy_name(text: str) -> str:
        """“Week 03” is the week named 3."""
        number = re.fullmatch(
            r"(?:week|wk)?\.?\s*(\d{1,9})(?:[.,]0+)?", text.strip(), re.IGNORECASE
        )
        return str(int(number[1])) if number else text.strip()

    @property
    def state(self) -> str:
        if self.opens_at is None or self.closes_at is None:
            return ""
        now = timezone.now()
        return "closed" if now >= self.closes_at else "open" if now >= self.opens_at else "upcoming"

    @property
    def key(self) -> int | str:
        """The week as files and reports give it."""
        return int(self.name) if self.name.isdecimal() else self.name


class Fixture(models.Model):
    class Status(models.TextChoices):
        SCHEDULED = "scheduled", gettext_lazy("Scheduled")
        FINAL = "final", gettext_lazy("Final")
        POSTPONED = "postponed", gettext_lazy("Postponed")
        VOID = "void", gettext_lazy("Void")

    code = models.CharField(
        max_length=16, default=new_code, help_text="Names it in exports and seals, for good."
    )
    week = models.ForeignKey(Week, models.CASCADE, related_name="fixtures")
    home = models.ForeignKey(Team, models.RESTRICT, related_name="+")
    away = models.ForeignKey(Team, models.RESTRICT, related_name="+")
    kickoff = models.DateTimeField("kick-off", validators=[validate_year])
    overruled_kickoff = models.DateTimeField(
        null=True, blank=True, help_text="What an admin moved it from, which no feed may restore."
    )
    neutral = models.BooleanField("neutral ground", default=False)
    status = models.CharField(max_length=9, choices=Status, default=Status.SCHEDULED)
    home_score = models.PositiveSmallIntegerField(null=True, blank=True)
    away_score = models.PositiveSmallIntegerField(null=True, blank=True)
    winner = models.ForeignKey(
        Team,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        help_text="Who went through after extra time or penalties, if the score was level.",
    )
    result_by_admin = models.BooleanField(
        default=False, help_text="An admin set the status or score, so no feed may change it."
    )
    home_rank = models.PositiveSmallIntegerField(null=True, blank=True)
    away_rank = models.PositiveSmallIntegerField(null=True, blank=True)
    home_odds = models.FloatField(null=True, blank=True, validators=[MinValueValidator(1.001)])
    draw_odds = models.FloatField(null=True, blank=True, validators=[MinValueValidator(1.001)])
    away_odds = models.FloatField(null=True, blank=True, validators=[MinValueValidator(1.001)])
    # `schedule` derives these two.
    closes_at = models.DateTimeField(null=True, blank=True)
    closed = models.BooleanField(default=False)

    class Meta:
        ordering = ["kickoff", "pk"]
        indexes = [models.Index(fields=["closes_at"], condition=Q(closed=False), name="unclosed")]
        constraints = [
            models.UniqueConstraint(fields=["week", "home", "away"], name="one_fixture_a_week"),
            models.CheckConstraint(condition=~Q(home=F("away")), name="two_teams"),
            models.CheckConstraint(
                condition=Q(status="final", home_score__isnull=False, away_score__isnull=False)
                | (~Q(status="final") & Q(home_score__isnull=True, away_score__isnull=True)),
                name="scores_only_when_final",
            ),
        ]

    def __str__(self) -> str:
        return gettext("%(home)s v %(away)s") % {"home": self.home, "away": self.away}

    def is_open(self, now: datetime) -> bool:
        """Whether an answer given at this instant is accepted."""
        return (
            self.status == self.Status.SCHEDULED
            and not self.closed
            and self.week.opens_at is not None
            and self.closes_at is not None
            and self.week.opens_at <= now < self.closes_at
        )

    def outcome(self, *, tie_breaks: bool = False) -> Outcome | None:
        """How the game ended, if it has. With `tie_breaks`, its winner decides a level score."""
        if self.home_score is None or self.away_score is None:
            return None
        if self.home_score != self.away_score:
            return Outcome.HOME if self.home_score > self.away_score else Outcome.AWAY
        if tie_breaks and self.winner_id:
            return Outcome.HOME if self.winner_id == self.home_id else Outcome.AWAY
        return Outcome.DRAW

    def side(self, outcome: int) -> str:
        """An outcome in words."""
        if outcome == Outcome.DRAW:
            return gettext("Draw")
        return (self.home if outcome == Outcome.HOME else self.away).name

    @property
    def result(self) -> str:
        """The score, or why there is none."""
        if self.status != self.Status.FINAL:
            return self.status
        through = f", {self.winner} through" if self.winner_id else ""
        return f"{self.home_score}–{self.away_score}{through}"


class Change(models.Model):
    """One line of a season's audit log."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="changes")
    at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=254)
    text = models.TextField()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.text


class Membership(models.Model):
    class Role(models.TextChoices):
        ADMIN = "admin"
        RESEARCHER = "researcher"

    season = models.ForeignKey(Season, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["season", "user"], name="one_role_a_season")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"


class Invitation(models.Model):
    """A role on offer. Only following its link takes it up, which proves the address."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="invitations")
    email = models.EmailField("e-mail address")
    role = models.CharField(max_length=10, choices=Membership.Role, default="researcher")
    token = models.CharField(max_length=64, unique=True, default=secrets.token_urlsafe)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"the invitation of {self.email}"

    @property
    def link(self) -> str:
        return settings.PUBLIC_URL + reverse("invitation", args=[self.token])
