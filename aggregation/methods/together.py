from aggregation.arrays import Column, Table
from aggregation.columns import numbers
from aggregation.forecasts import Forecasts
from aggregation.methods.confidence_weighted import by_tally
from aggregation.methods.majority import by_count
from aggregation.methods.surprisingly_popular import by_surprise, read_estimates
from aggregation.outcomes import Outcomes


def crowd_methods(
    question: Column,
    pick: Column,
    confidence: Column,
    agreement: Column | None = None,
    *,
    expected: Table | None = None,
    outcomes: Outcomes | None = None,
    check_scale: bool = True,
) -> dict[str, Forecasts]:
    """`surprisingly_popular`, `majority` and `confidence_weighted`, reading the answers once.

    Each gives what it gives alone, in half the time or less for the three.

    >>> picks = ["Chiefs", "Patriots", "Patriots"]
    >>> found = crowd_methods(["opener"] * 3, picks, [5, 1, 2], [20, 90, 85])
    >>> {method: forecasts.pick[0] for method, forecasts in found.items()}
    {'surprisingly_popular': 'Chiefs', 'majority': 'Patriots', 'confidence_weighted': 'Chiefs'}
    """
    answers, estimates = read_estimates(question, pick, agreement, expected, outcomes, check_scale)
    sums = answers.totals(numbers("confidence", confidence), estimates)
    return {
        "surprisingly_popular": by_surprise(sums.estimated()),
        "majority": by_count(sums.picked()),
        "confidence_weighted": by_tally(sums.rated()),
    }
