"""The short leaderboard: what most readers want from the full ranking."""

from crowdsurvey.forecasts.leaderboard import Leaderboard, Standing, ranked
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.models import Forecaster

PAPER_PAIR = ("surprisingly_popular", "majority")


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
