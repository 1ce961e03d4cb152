"""An admin's edits: each is saved under the season's lock, and logged."""

from collections.abc import Iterable
from datetime import datetime
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.forms import BoundField, ModelForm, Textarea
from django.utils import timezone

from crowdsurvey.seasons import audit
from crowdsurvey.seasons.fixtures import log_result
from crowdsurvey.seasons.forms.fixtures import EditFixtureForm, NewFixtureForm
from crowdsurvey.seasons.forms.results import ResultForm
from crowdsurvey.seasons.models import Fixture, Season, Week
from crowdsurvey.seasons.schedule import changing


def save_form(season: Season, form: ModelForm, actor: str) -> None:
    """Write only the fields that changed, so that a stale row cannot undo a closing."""
    instance = form.instance
    if instance.pk is None:
        with changing(season):
            instance.save()
            audit.log(season, actor, f"Added {instance}.")
    elif changed := [name for name in form._meta.fields or () if name in form.changed_data]:
        words = "; ".join(_change(season, form[name], getattr(instance, name)) for name in changed)
        with changing(season):
            instance.save(update_fields=changed)
            audit.log(season, actor, f"{instance}: {words}.")


def _change(season: Season, field: BoundField, new: object) -> str:
    """In the words of the page, rather than as stored."""
    labels = dict(getattr(field.field, "choices", ()))

    def shown(value: object) -> str:
        if isinstance(value, datetime):
            return f"{value.astimezone(season.zone):%Y-%m-%d %H:%M %Z}"
        if isinstance(value, bool):
            return "yes" if value else "no"
        text = field.field.prepare_value(value)
        return "(none)" if text in (None, "") else str(labels.get(text, text))

    if isinstance(field.field.widget, Textarea):
        new = field.data
    return f"{field.label.lower()} {shown(field.initial)} → {shown(new)}"


def save_settings(season: Season, form: ModelForm, actor: str) -> None:
    with changing(season):
        save_form(season, form, actor)
        if form.cleaned_data.get("keep") == "clock":
            _keep_clock_times(season, form.instance.zone)
            audit.log(season, actor, f"Took every time to be in {form.instance.time_zone}.")


def _keep_clock_times(season: Season, zone: ZoneInfo) -> None:
    """Times that were read in the season's zone were meant in `zone`."""

    def reread(row: Fixture | Week, fields: list[str]) -> None:
        for field in fields:
            if moment := getattr(row, field):
                setattr(row, field, moment.astimezone(season.zone).replace(tzinfo=zone))

    for fixture in season.fixtures.all():
        reread(fixture, fields := ["kickoff", "overruled_kickoff"])
        if fixture.status != Fixture.Status.FINAL or fixture.kickoff <= timezone.now():
            fixture.save(update_fields=fields)
    for week in season.weeks.all():
        reread(week, fields := ["chosen_opening", "chosen_closing"])
        week.save(update_fields=fields)


def add_fixture(season: Season, form: NewFixtureForm, actor: str) -> None:
    fixture = form.instance
    fixture.home, fixture.away = form.cleaned_data["home_name"], form.cleaned_data["away_name"]
    with changing(season):
        for team in (fixture.home, fixture.away):
            if team.pk is None:
                team.save()
        fixture.save()
        audit.log(season, actor, f"Added {fixture} to {fixture.week}.")


def edit_fixture(season: Season, form: EditFixtureForm, actor: str) -> None:
    fixture, week = form.instance, form.cleaned_data.get("move_to")
    if week is None:
        with changing(season):
            save_form(season, form, actor)
            if "kickoff" in form.changed_data:
                first_time = Fixture.objects.filter(pk=fixture.pk, overruled_kickoff=None)
                first_time.update(overruled_kickoff=form.initial["kickoff"])
                if fixture.status == Fixture.Status.POSTPONED:
                    before, fixture.status = fixture.result, Fixture.Status.SCHEDULED
                    _store_result(season, fixture, before, actor)
        return
    with changing(season):
        Fixture.objects.filter(pk=fixture.pk).update(
            status=Fixture.Status.POSTPONED, result_by_admin=True
        )
        details = {name: getattr(fixture, name) for name in form.Meta.fields}
        Fixture.objects.create(week=week, home=fixture.home, away=fixture.away, **details)
        audit.log(season, actor, f"Moved {fixture} from {fixture.week} to {week}.")


def save_results(season: Season, forms: Iterable[ResultForm], actor: str) -> None:
    with changing(season):
        for form in forms:
            _store_result(season, form.fixture, form.before, actor)


def save_result(season: Season, fixture: Fixture, before: str, actor: str) -> None:
    """Save a checked fixture's result. `before` is its earlier `Fixture.result`."""
    with changing(season):
        _store_result(season, fixture, before, actor)


def _store_result(season: Season, fixture: Fixture, before: str, actor: str) -> None:
    # Clearing a result hands the game back to the feed.
    fixture.result_by_admin = fixture.status != Fixture.Status.SCHEDULED
    fixture.save(update_fields=["status", "home_score", "away_score", "winner", "result_by_admin"])
    log_result(season, fixture, before, actor)


def check_deletable(thing: Week | Fixture) -> None:
    held = thing.ballots(manager="with_staged") if isinstance(thing, Week) else thing.answers
    if held.exists():
        raise ValidationError(
            f"{thing} has answers, so it cannot be deleted. To leave a game unscored, mark it void."
        )


def delete(season: Season, thing: Week | Fixture, actor: str) -> None:
    with changing(season):
        check_deletable(thing)
        audit.log(season, actor, f"Deleted {thing}.")
        thing.delete()
