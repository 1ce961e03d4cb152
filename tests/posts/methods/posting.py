"""Posts put straight into a season, as if the grammar had read them."""

from datetime import timedelta
from itertools import count

from crowdsurvey.posts.models import Post
from crowdsurvey.seasons.schedule import changing
from tests.builders import AWAY, HOME

_keys = count(1000)


def say(game, pick, *, author=None, key=None, before=timedelta(hours=1), counts=(), **prediction):
    post = Post.objects.create(
        season=game.week.season,
        key=key or next(_keys),
        author_key=author,
        at=game.kickoff - before,
        **dict(zip(["followers", "friends"], counts, strict=False)),
    )
    return post.predictions.create(fixture=game, pick=pick, **{"kind": "strong"} | prediction)


def finish(game, result):
    with changing(game.week.season):
        game.status, game.home_score, game.away_score = "final", result == HOME, result == AWAY
        game.save()
