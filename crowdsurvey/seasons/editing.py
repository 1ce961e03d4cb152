"""An admin's edits: each is saved under the season's lock, and logged."""

from collections.abc import Iterable
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import ModelForm

from crowdsurvey.seasons import audit
from crowdsurvey.seasons.fixtures import log_result
from crowdsurvey.seasons.forms.fixtures import EditFixtureForm, NewFixtureForm, ResultForm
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
        words = "; ".join(
            f"{form[name].label.lower()} {_shown(season, form.initial[name])}"
            f" → {_shown(season, getattr(instance, name))}"
            for name in changed
        )
        with changing(season):
            instance.save(update_fields=changed)
            audit.log(season, actor, f"{instance}: {words}.")


def _shown(season: Season, value: object) -> str:
    if isinstance(value, datetime):
        return f"{value.astimezone(season.zone):%Y-%m-%d %H:%M %Z}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "(none)" if value in (None, "", []) else str(value)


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
        with transaction.atomic():
            save_form(season, form, actor)
            if "kickoff" in form.changed_data:
                first_time = Fixture.objects.filter(pk=fixture.pk, overruled_kickoff=None)
                first_time.update(overruled_kickoff=form.initial["kickoff"])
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
