"""Turn a crowd's answers into forecasts, and score them. Needs NumPy.

A t test needs SciPy, and the learnt weights of posts need scikit-learn.

>>> game = ["opener"] * 3
>>> pick = ["Chiefs", "Patriots", "Patriots"]
>>> majority(game, pick).pick.tolist()
['Patriots']
>>> surprisingly_popular(game, pick, agreement=[20, 90, 85]).pick.tolist()
['Chiefs']
"""

from aggregation.bayes_factor import log_bayes_factor
from aggregation.betting import Returns, betting_returns
from aggregation.calibration import CURVES, Calibration, calibrate, calibrate_majority
from aggregation.errors import InputError
from aggregation.forecasts import TIE, Forecasts, choose
from aggregation.meta_knowledge import actual_agreement
from aggregation.methods.blend import Source, blend, blend_with_market
from aggregation.methods.calibrated_crowd import calibrated_counts, calibrated_crowd
from aggregation.methods.confidence_weighted import Tallies, confidence_weighted, tallies
from aggregation.methods.contribution_weighted import contribution_weighted
from aggregation.methods.dawid_skene import dawid_skene
from aggregation.methods.elo import FOOTBALL_ELO, NFL_ELO, EloForecasts, EloRules, carry_over, elo
from aggregation.methods.learned_weights import logistic_weighted, svm_weighted
from aggregation.methods.majority import majority
from aggregation.methods.market import decimal_odds, implied_probabilities
from aggregation.methods.post_authors import PostAuthors
from aggregation.methods.post_votes import PostVotes
from aggregation.methods.ranking import ranking, ranking_odds
from aggregation.methods.schedule import Schedule
from aggregation.methods.surprisingly_popular import Shares, shares, surprisingly_popular
from aggregation.methods.together import crowd_methods
from aggregation.methods.truth_serum import truth_serum
from aggregation.methods.vote_of_methods import vote_of_methods
from aggregation.overlap import overlap
from aggregation.scoring import Scores, home_points, rmse_between, score, score_forecasts
from aggregation.subcrowds import subcrowds
from aggregation.uncertainty import (
    Difference,
    accuracy_interval,
    compare_accuracy,
    compare_losses,
    games_needed,
)

__all__ = [
    "CURVES",
    "FOOTBALL_ELO",
    "NFL_ELO",
    "TIE",
    "Calibration",
    "Difference",
    "EloForecasts",
    "EloRules",
    "Forecasts",
    "InputError",
    "PostAuthors",
    "PostVotes",
    "Returns",
    "Schedule",
    "Scores",
    "Shares",
    "Source",
    "Tallies",
    "accuracy_interval",
    "actual_agreement",
    "betting_returns",
    "blend",
    "blend_with_market",
    "calibrate",
    "calibrate_majority",
    "calibrated_counts",
    "calibrated_crowd",
    "carry_over",
    "choose",
    "compare_accuracy",
    "compare_losses",
    "confidence_weighted",
    "contribution_weighted",
    "crowd_methods",
    "dawid_skene",
    "decimal_odds",
    "elo",
    "games_needed",
    "home_points",
    "implied_probabilities",
    "log_bayes_factor",
    "logistic_weighted",
    "majority",
    "overlap",
    "ranking",
    "ranking_odds",
    "rmse_between",
    "score",
    "score_forecasts",
    "shares",
    "subcrowds",
    "surprisingly_popular",
    "svm_weighted",
    "tallies",
    "truth_serum",
    "vote_of_methods",
]
