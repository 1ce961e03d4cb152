"""Turn a crowd's answers into forecasts, and score them. Needs only NumPy.

>>> game = ["opener"] * 3
>>> pick = ["Chiefs", "Patriots", "Patriots"]
>>> majority(game, pick).pick.tolist()
['Patriots']
>>> surprisingly_popular(game, pick, agreement=[20, 90, 85]).pick.tolist()
['Chiefs']
"""

from aggregation.errors import InputError
from aggregation.forecasts import TIE, Forecasts, choose
from aggregation.methods.confidence_weighted import Tallies, confidence_weighted, tallies
from aggregation.methods.elo import FOOTBALL_ELO, NFL_ELO, EloForecasts, EloRules, carry_over, elo
from aggregation.methods.majority import majority
from aggregation.methods.market import decimal_odds, implied_probabilities
from aggregation.methods.surprisingly_popular import Shares, shares, surprisingly_popular
from aggregation.methods.vote_of_methods import vote_of_methods
from aggregation.scoring import Scores, home_points, score, score_forecasts

__all__ = [
    "FOOTBALL_ELO",
    "NFL_ELO",
    "TIE",
    "EloForecasts",
    "EloRules",
    "Forecasts",
    "InputError",
    "Scores",
    "Shares",
    "Tallies",
    "carry_over",
    "choose",
    "confidence_weighted",
    "decimal_odds",
    "elo",
    "home_points",
    "implied_probabilities",
    "majority",
    "score",
    "score_forecasts",
    "shares",
    "surprisingly_popular",
    "tallies",
    "vote_of_methods",
]
