"""Making one team of two that files spelt differently."""

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q

from crowdsurvey.seasons import audit
from crowdsurvey.seasons.models import Fixture, Season, Team
from crowdsurvey.seasons.schedule import changing

_DETAILS = ["home_rank", "away_rank", "home_odds", "draw_odds", "away_odds"]
_RESULT = ["status", "home_score", "away_score", "winner_id", "result_by_admin"]


def merge_teams(season: Season, gone: Team, kept: Team, actor: str) -> None:
    """`kept` takes over the games, names, rating and posts of `gone`."""
    with changing(season):
        season.fixtures.filter(winner=gone).update(winner=kept)
        for fixture in season.fixtures.filter(Q(home=gone) | Q(away=gone)):
            if kept in (fixture.home, fixture.away):
                raise ValidationError(f"{fixture} is a game, so these are two different teams.")
            side = "home" if fixture.home == gone else "away"
            setattr(fixture, side, kept)
            twin = fixture.week.fixtures.filter(home=fixture.home, away=fixture.away).first()
            (_fold(twin, fixture) if twin else fixture).save()
        gone.title_predictions.update(champion=kept)
        kept.aliases = [*kept.aliases, gone.name, *gone.aliases]
        _fill_gaps(kept, gone, ["imported_rating", "carried_rating"])
        kept.save()
        audit.log(season, actor, f"Merged the team {gone} into {kept}.")
        gone.delete()


def _fold(one: Fixture, other: Fixture) -> Fixture:
    """Of a game that was listed twice, keep the listing that holds picks."""
    holders = [each for each in (one, other) if _holds_picks(each)]
    if len(holders) == 2:
        raise ValidationError(f"{one.week} lists {one} twice, and both listings hold picks.")
    kept, spare = (other, one) if holders == [other] else (one, other)
    if kept.status == Fixture.Status.SCHEDULED:
        for field in _RESULT:
            setattr(kept, field, getattr(spare, field))
    elif spare.status != Fixture.Status.SCHEDULED and spare.result != kept.result:
        raise ValidationError(f"{one.week} lists {one} twice, with different results.")
    _fill_gaps(kept, spare, _DETAILS)
    _move_posts(kept, spare)
    spare.delete()
    return kept


def _move_posts(kept: Fixture, spare: Fixture) -> None:
    spare.predictions.update(fixture=kept)
    twins = kept.mentions.filter(side=OuterRef("side"), post_key=OuterRef("post_key"))
    spare.mentions.filter(~Exists(twins)).update(fixture=kept)


def _holds_picks(fixture: Fixture) -> bool:
    supplied = fixture.forecasts.exclude(forecaster__kind="computed")
    return fixture.answers.exists() or supplied.exists()


def _fill_gaps(kept: object, spare: object, fields: list[str]) -> None:
    for field in fields:
        if getattr(kept, field) is None:
            setattr(kept, field, getattr(spare, field))
