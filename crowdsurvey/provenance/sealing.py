"""Keeping a season's chain up to date. Safe to repeat, to interrupt and to run twice at once."""

from itertools import chain as joined
from itertools import islice

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.provenance import chain
from crowdsurvey.provenance.drafts import Draft, answer_drafts, small_drafts
from crowdsurvey.provenance.models import Bookmark, Seal
from crowdsurvey.provenance.states import stamp
from crowdsurvey.seasons.locks import season_lock
from crowdsurvey.seasons.models import Fixture, Season
from crowdsurvey.survey.models import Participant

AT_ONCE = 25


def unsealed_seasons() -> QuerySet[Season]:
    """Those with fresh forecasts, that have changed or seen a kick-off since they were sealed."""
    kicked_off = Fixture.objects.filter(
        week__season=OuterRef("pk"),
        kickoff__gt=OuterRef("bookmark__at"),
        kickoff__lte=timezone.now(),
    )
    changed = Q(bookmark__isnull=True) | ~Q(bookmark__revision=F("revision"))
    return Season.objects.filter(changed | Exists(kicked_off), forecast_revision=F("revision"))


def settle(season: Season) -> None:
    """Do everything that the sweep would do for the season: close, forecast and seal."""
    while True:
        refresh(season)
        season.refresh_from_db()
        if season.forecast_revision == season.revision and seal(season):
            return


def seal(season: Season) -> bool:
    """Append what is due. Gives up, with False, if the season or its chain changes meanwhile."""
    if not unsealed_seasons().filter(pk=season.pk).exists():
        return True
    now, last = timezone.now(), chain.head(season)
    marks = Bookmark.objects.filter(season=season).values_list("weeks", flat=True).first() or {}
    weeks = {str(week.pk): week for week in season.weeks.all()}
    changed = [week for pk, week in weeks.items() if marks.get(pk) != week.aggregated_revision]
    small = list(small_drafts(season, now))
    # In the order of events: what was asked, what people said, what came of it.
    asked = [draft for draft in small if draft.kind in (Seal.Kind.PLAN, Seal.Kind.GAME)]
    rest = [draft for draft in small if draft.kind not in (Seal.Kind.PLAN, Seal.Kind.GAME)]
    drafts = joined(asked, answer_drafts(season, changed, now), rest)
    while True:
        batch = list(islice(drafts, AT_ONCE))
        with season_lock(season.pk):
            same = Season.objects.filter(
                pk=season.pk, revision=season.revision, forecast_revision=season.revision
            )
            if not same.exists() or chain.head(season) != last:
                return False
            for draft in batch:
                last = _append(season, last, draft)
            if not batch:
                revisions = {pk: week.aggregated_revision for pk, week in weeks.items()}
                mark = {"revision": season.revision, "at": now, "weeks": revisions}
                Bookmark.objects.update_or_create(season=season, defaults=mark)
                return True


def _append(season: Season, last: Seal | None, draft: Draft) -> Seal:
    content = {name: getattr(draft, name) for name in ("kind", "subject", "cause", "data")}
    new = chain.link(season, last, content | {"at": stamp(timezone.now())})
    new.added, new.removed = draft.added, draft.removed
    new.save()
    return new


def note_erasure(participant: Participant) -> None:
    """Call before deleting them, while their answers can still be hashed."""
    from crowdsurvey.provenance.hashing import answer_hashes  # Arrow is slow to load.

    runs = answer_hashes(participant.ballots.all(), list(participant.season.fixtures))
    hashes = chain.unpack(b"".join(runs))
    participant.season.erasures.create(hashes=chain.pack(hashes))
