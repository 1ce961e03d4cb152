"""The short leaderboard: what most readers want from the full ranking."""

from crowdsurvey.forecasts.leaderboard import Leaderboard, Standing, ranked
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.models import Forecaster
from crowdsurvey.survey.crowds import EVERYONE, EXTREMELY

PAPER_PAIR = ("surprisingly_popular", "majority")


def default_crowd(board: Leaderboard) -> str:
    """The plan's crowd, else the paper's, else everyone: the first to answer a scored game."""
    planned = [board.registered.plan.crowd.slug] if board.registered else []
    # The vote of methods is filed under a crowd even when only the benchmarks voted.
    answered = (slug for slug in [*planned, EXTREMELY] if board.find("majority", slug))
    return next(answered, EVERYONE)


def main_pair(board: Leaderboard, crowd: str) -> list[Standing]:
    """Those with scores of the plan's two methods or, without a plan, of the paper's two."""
    methods = PAPER_PAIR
    if board.registered:
        plan = board.registered.plan
        methods, crowd = (plan.method, plan.rival), plan.crowd.slug
    return [standing for method in methods if (standing := board.find(method, crowd))]


def shortlist(board: Leaderboard, crowd: str) -> list[Standing]:
    """One crowd's headline methods, the benchmarks, imported sources and the plan's methods."""
    planned = {standing.key for standing in main_pair(board, crowd)}
    return ranked(s for s in board.standings if s.key in planned or _is_headline(s, crowd))


def _is_headline(standing: Standing, crowd: str) -> bool:
    method, slug = standing.key
    if standing.forecaster.kind == Forecaster.Kind.COMPUTED:
        return METHODS[method].headline and slug in (crowd, None)
    return not standing.is_expert
