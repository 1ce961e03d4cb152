"""The kinds of file that can be imported, and the one way to run an import."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from django.utils.module_loading import autodiscover_modules

from crowdsurvey.exchange import answers, bulk, fixtures, forecasts, ratings
from crowdsurvey.exchange.answers.reading import layout as answers_layout
from crowdsurvey.exchange.answers.staging import clear_leftovers
from crowdsurvey.exchange.formats import native
from crowdsurvey.exchange.jobs import Job, Summary
from crowdsurvey.exchange.tables import Layout
from crowdsurvey.seasons.models import Season


@dataclass(frozen=True)
class Kind:
    label: str
    run: Callable[[Job], Summary]
    layout: Callable[[Season], Layout]


_KINDS = {
    "fixtures": Kind("Fixtures and results", fixtures.import_fixtures, lambda _: native.LAYOUT),
    "answers": Kind("Answers", answers.import_answers, answers_layout),
    "experts": Kind("Experts' picks", forecasts.import_experts, lambda _: forecasts.EXPERTS),
    "probabilities": Kind(
        "Probabilities", forecasts.import_probabilities, forecasts.probabilities_layout
    ),
    "ratings": Kind("Elo ratings", ratings.import_ratings, lambda _: ratings.RATINGS),
}


def register(key: str, kind: Kind) -> None:
    """For an app above this one, to be called by its module `importing`."""
    _KINDS[key] = kind


def kinds() -> dict[str, Kind]:
    # Not when the apps load, which would slow the start of every command.
    autodiscover_modules("importing")
    return _KINDS


def run_import(kind: str, job: Job) -> Summary:
    """Import the whole file or, raising `Refusal`, none of it. Needs the season's `import_turn`."""
    if not job.season.pk or job.dry_run:
        return kinds()[kind].run(job)
    with bulk.tidied(partial(clear_leftovers, job.season)):
        return kinds()[kind].run(job)
