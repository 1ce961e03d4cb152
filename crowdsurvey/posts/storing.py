"""Comparing what a file yields with what is stored, and staging the difference."""

import json
from collections import defaultdict
from datetime import datetime
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any

from crowdsurvey.exchange import bulk
from crowdsurvey.exchange.jobs import Summary
from crowdsurvey.exchange.refusals import Refusal
from crowdsurvey.posts.findings import MICROSECOND, PREDICTION_FIELDS, Found
from crowdsurvey.posts.models import Mention, Post, Prediction, UnfinishedImport
from crowdsurvey.posts.reading.times import EPOCH
from crowdsurvey.seasons.models import Season

_POST_FIELDS = ("text", "author", "author_key", "followers", "friends")
_REPLACED_AT_ONCE = 2000


class Store:
    """Takes a step's rows at a time, and hides them until `publish`. A dry run only counts."""

    def __init__(self, season: Season, summary: Summary, dry_run: bool) -> None:
        self._season, self._summary, self._dry_run = season, summary, dry_run
        self.new_mentions = 0
        self.clashes = 0
        """Posts with a stored post's id that are neither that post nor a later edit of it."""
        self._changed: list[int] = []
        self._edited: dict[int, Found] = {}
        self._games: set[int | None] = set()
        self._champions: set[int | None] = set()

    @cached_property
    def _import(self) -> UnfinishedImport:
        return UnfinishedImport.objects.create(season=self._season)

    def posts(self, posts: list[Found]) -> None:
        chosen = {"season": self._season, "key__in": [post.key for post in posts]}
        stored = Post.objects.filter(**chosen)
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
                if at != _moment(post.at):
                    self._edited[pk] = post
        self._summary.added += len(new)
        self._summary.changed += len(changed)
        if self._dry_run or not (new or changed):
            return
        self._changed += changed
        if new:
            columns = {name: [getattr(p, name) for p in new] for name in ("key", *_POST_FIELDS)}
            columns["at"] = [_stamp(post.at) for post in new]
            bulk.insert(Post, columns, season_id=self._season.pk, written_by=self._import.pk)
        ids = dict(Post.with_staged.filter(**chosen).values_list("key", "pk"))
        self._add_predictions({ids[post.key]: post for post in new} | changed)

    def mentions(self, mentions: list[tuple[int, int, int, int]]) -> None:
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
            return
        fixtures, sides, keys, times = zip(*new, strict=True)
        self._games.update(fixtures)
        self._check()
        columns = {"fixture_id": fixtures, "side": sides, "post_key": keys}
        bulk.insert(Mention, {**columns, "at": map(_stamp, times)}, written_by=self._import.pk)

    def publish(self) -> None:
        """Inside `changing`."""
        self._check()
        for start in range(0, len(self._changed), _REPLACED_AT_ONCE):
            self._replace(set(self._changed[start : start + _REPLACED_AT_ONCE]))
        self._import.delete()

    def _replace(self, posts: set[int]) -> None:
        # A review that was made while the import ran stands, like any other.
        reviews = Prediction.objects.filter(post__in=posts).exclude(review="")
        reviewed = set(reviews.values_list("post", flat=True))
        Prediction.with_staged.filter(post__in=reviewed, written_by=self._import.pk).delete()
        Prediction.objects.filter(post__in=posts - reviewed).delete()
        for pk in self._edited.keys() & (posts - reviewed):
            fields = {name: getattr(self._edited[pk], name) for name in _POST_FIELDS}
            Post.objects.filter(pk=pk).update(at=_moment(self._edited[pk].at), **fields)
        Post.objects.filter(pk__in=posts, predictions=None).delete()

    def _add_predictions(self, posts: dict[int, Found]) -> None:
        rows = [[pk, *row] for pk, post in posts.items() for row in json.loads(post.predictions)]
        if not rows:
            return
        columns: dict[str, Any] = dict(
            zip(("post_id", *PREDICTION_FIELDS), zip(*rows, strict=True), strict=True)
        )
        self._games.update(columns["fixture_id"])
        self._champions.update(columns["champion_id"])
        self._check()
        columns["spans"] = map(json.dumps, columns["spans"])
        bulk.insert(Prediction, columns, written_by=self._import.pk)

    def _check(self) -> None:
        games = self._games - set(self._season.fixtures.values_list("pk", flat=True))
        champions = self._champions - set(self._season.teams.values_list("pk", flat=True))
        if any(games | champions):
            raise Refusal("A game or team was removed part of the way through. Import it again.")


def clear_leftovers(season: Season) -> None:
    """Delete what an import that failed or was killed has written. Needs the `import_turn`."""
    for unfinished in UnfinishedImport.objects.filter(season=season):
        for model in (Mention, Prediction, Post):
            bulk.delete_gradually(model.with_staged.filter(written_by=unfinished.pk))
        unfinished.delete()


def _moment(microseconds: int) -> datetime:
    return EPOCH + microseconds * MICROSECOND


def _stamp(microseconds: int) -> str:
    """The time as Django gives it to the database, whose connection is always in UTC."""
    return str(_moment(microseconds).replace(tzinfo=None))
