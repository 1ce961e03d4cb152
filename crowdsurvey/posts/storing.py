"""Comparing what a file yields with what is stored, and writing the difference."""

import json
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any

from crowdsurvey.exchange import bulk
from crowdsurvey.exchange.jobs import Summary
from crowdsurvey.exchange.refusals import Refusal
from crowdsurvey.posts.findings import MICROSECOND, PREDICTION_FIELDS, Found
from crowdsurvey.posts.models import Mention, Post, Prediction
from crowdsurvey.posts.reading.times import EPOCH
from crowdsurvey.seasons.models import Season

_POST_FIELDS = ("text", "author", "author_key", "followers", "friends")


class Store:
    """Each method takes one step's rows and says whether it wrote. A dry run only counts."""

    def __init__(self, season: Season, summary: Summary, dry_run: bool) -> None:
        self._season, self._summary, self._dry_run = season, summary, dry_run
        self.new_mentions = 0
        self.clashes = 0
        """Posts with a stored post's id that are neither that post nor a later edit of it."""

    def posts(self, posts: list[Found]) -> bool:
        stored = self._season.posts.filter(key__in=[post.key for post in posts])
        known = {row[0]: row[1:] for row in stored.values_list("key", "pk", "at", "text")}
        said, reviewed = defaultdict(list), set()
        old = Prediction.objects.filter(post__in=[row[0] for row in known.values()]).order_by("pk")
        for post_id, review, *values in old.values_list("post", "review", *PREDICTION_FIELDS):
            said[post_id].append(values)
            if review:
                reviewed.add(post_id)
        new, changed = [], {}
        for post in posts:
            predictions = json.loads(post.predictions)
            if post.key not in known:
                if predictions:
                    new.append(post)
                continue
            pk, at, text = known[post.key]
            if text != post.text and not (post.edited and _moment(post.at) > at):
                self.clashes += 1
            elif pk in reviewed or (at, said[pk]) == (_moment(post.at), predictions):
                self._summary.unchanged += 1
            else:
                changed[pk] = post
        self._summary.added += len(new)
        self._summary.changed += len(changed)
        if self._dry_run or not (new or changed):
            return False
        self._replace(changed)
        if new:
            columns = {name: [getattr(p, name) for p in new] for name in ("key", *_POST_FIELDS)}
            columns["at"] = [_stamp(post.at) for post in new]
            bulk.insert(Post, columns, season_id=self._season.pk)
        ids = dict(stored.values_list("key", "pk"))
        self._add_predictions({ids[post.key]: post for post in new} | changed)
        Post.objects.filter(pk__in=list(changed), predictions=None).delete()
        return True

    def mentions(self, mentions: list[tuple[int, int, int, int]]) -> bool:
        """Given in order."""
        new = []
        for (fixture, side), group in groupby(mentions, itemgetter(0, 1)):
            rows = list(group)
            stored = Mention.objects.filter(
                fixture=fixture, side=side, post_key__range=(rows[0][2], rows[-1][2])
            )
            known = set(stored.values_list("post_key", flat=True))
            new += [row for row in rows if row[2] not in known]
        self.new_mentions += len(new)
        if self._dry_run or not new:
            return False
        fixtures, sides, keys, times = zip(*new, strict=True)
        self._check(fixtures)
        columns = {"fixture_id": fixtures, "side": sides, "post_key": keys}
        bulk.insert(Mention, {**columns, "at": map(_stamp, times)})
        return True

    def _replace(self, posts: dict[int, Found]) -> None:
        Prediction.objects.filter(post__in=list(posts)).delete()
        for pk, post in posts.items():
            fields = {name: getattr(post, name) for name in _POST_FIELDS}
            Post.objects.filter(pk=pk).update(at=_moment(post.at), **fields)

    def _add_predictions(self, posts: dict[int, Found]) -> None:
        rows = [[pk, *row] for pk, post in posts.items() for row in json.loads(post.predictions)]
        if not rows:
            return
        columns: dict[str, Any] = dict(
            zip(("post_id", *PREDICTION_FIELDS), zip(*rows, strict=True), strict=True)
        )
        self._check(columns["fixture_id"], columns["champion_id"])
        bulk.insert(Prediction, columns | {"spans": map(json.dumps, columns["spans"])})

    def _check(self, fixtures: Collection[int | None], teams: Collection[int | None] = ()) -> None:
        games = set(fixtures) - set(self._season.fixtures.values_list("pk", flat=True))
        champions = set(teams) - set(self._season.teams.values_list("pk", flat=True))
        if any(games | champions):
            raise Refusal("A game or team was removed part of the way through. Import it again.")


def _moment(microseconds: int) -> datetime:
    return EPOCH + microseconds * MICROSECOND


def _stamp(microseconds: int) -> str:
    """The time as Django gives it to the database, whose connection is always in UTC."""
    return str(_moment(microseconds).replace(tzinfo=None))
