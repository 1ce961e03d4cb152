"""What pages call a forecaster."""

from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.models import EXPERT_PREFIX, Forecaster


def name_of(forecaster: Forecaster) -> str:
    if forecaster.kind == Forecaster.Kind.COMPUTED:
        return METHODS[forecaster.method].name
    return forecaster.method.removeprefix(EXPERT_PREFIX)


def source_of(forecaster: Forecaster) -> str:
    if forecaster.crowd:
        return forecaster.crowd.name
    return {"expert": "Media expert", "imported": "Imported probabilities"}.get(forecaster.kind, "")
