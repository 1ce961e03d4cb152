"""A season's posts in an export: enough to recompute forecasts, but no text and no handle."""

import numpy as np
from django.db.models import Exists, F, OuterRef

from crowdsurvey.archive.paging import Rows, paged
from crowdsurvey.posts.models import Mention, Prediction
from crowdsurvey.seasons.models import Outcome, Season

SIDES = {outcome.value: outcome.name.lower() for outcome in Outcome}


def posts(season: Season) -> Rows:
    # A hash of a handle can be guessed. Its rank among the others cannot, and serves as well.
    keys = season.posts.exclude(author_key=None).values_list("author_key", flat=True)
    authors = np.unique(np.fromiter(keys.iterator(), np.int64))
    for row in paged(season.posts.all(), "at", "followers", "friends", "author_key", post=F("key")):
        key = row["author_key"]
        yield row | {"author": None if key is None else int(authors.searchsorted(key)) + 1}


def predictions(season: Season) -> Rows:
    fields = ["post__key", "kind", "pick", "negated", "score", "review", "champion__name"]
    for row in paged(
        Prediction.objects.filter(post__season=season), *fields, game=F("fixture__code")
    ):
        yield row | {
            "post": row["post__key"],
            "pick": SIDES.get(row["pick"]),
            "champion": row["champion__name"],
        }


def mentions(season: Season) -> Rows:
    mentioned = Exists(Mention.objects.filter(fixture=OuterRef("pk")))
    for fixture in season.fixtures.filter(mentioned):
        for side, post, at in Mention.objects.filter(fixture=fixture).values_list(
            "side", "post_key", "at"
        ):
            yield {"game": fixture.code, "side": SIDES[side], "post": post, "at": at}
