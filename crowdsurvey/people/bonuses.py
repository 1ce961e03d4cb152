"""What recruited participants have earned in a week."""

from decimal import Decimal

from crowdsurvey.people.standings import tally
from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.survey.models import Ballot


def bonuses(season: Season, week: Week, per_right_pick: Decimal) -> dict[str, Decimal]:
    """By outside id, in whole currency units. Excluded ballots earn nothing."""
    scores = tally(season, Ballot.objects.filter(week=week))
    ids = season.contacts.exclude(outside_id="").order_by("outside_id")
    return {
        outside_id: per_right_pick * scores[person][0]
        for person, outside_id in ids.values_list("participant", "outside_id")
        if scores.get(person, [0])[0]
    }
