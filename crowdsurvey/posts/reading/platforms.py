"""Finding the posts in a piece of JSON, whichever platform it came from."""

import html
import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

import orjson

from crowdsurvey.exchange.cells import word_key
from crowdsurvey.exchange.refusals import BadCell

UNDATED = datetime.max.replace(tzinfo=UTC)
"""The time of an edit that could have been made at any time, and so comes after every game."""

_X_EPOCH_MS = 1_288_834_974_657
_X_NOTICES = {"delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "warning"}
_BREAK = re.compile(r"<br ?/?>|</p>")
_TAG = re.compile(r"<[^<>]*>")
_OWN_KEYS = {"createdat": "created_at"}

Json = dict[str, Any]


class Fields(NamedTuple):
    """A post's values as its source gives them, not yet checked."""

    id: Any
    created_at: Any
    text: Any
    author: Any = None
    followers: Any = None
    friends: Any = None
    edited_at: Any = None
    repost: bool = False
    series: str = ""
    """Tells apart posts whose platform numbers them separately."""


def loads(line: str) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        pass
    # The standard parser also takes what real dumps hold: half an emoji, NaN, a raw tab.
    try:
        line.encode()
        return json.loads(line.strip("\ufeff\n"), strict=False, parse_constant=lambda _: None)
    except UnicodeError:
        raise BadCell("It is not UTF-8 text.") from None
    except RecursionError:
        raise BadCell("Its JSON is nested too deeply.") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, " if "\n" in line.strip() else ""
        cause = error.msg.removesuffix(" at")
        raise BadCell(f"It is not JSON: {cause} at {place}character {error.colno}.") from None
    except ValueError:
        raise BadCell("It holds a number that is too long.") from None


def items(value: Any) -> Iterator[Any]:
    """The posts on a page from an API, or else the value itself."""
    if isinstance(value, list):
        yield from value
    elif not isinstance(value, dict) or "id" in value:
        yield value
    elif isinstance(data := value.get("data"), list | dict):
        users = _users(value.get("includes"))
        for item in data if isinstance(data, list) else [data]:
            author = item.get("author_id") if isinstance(item, dict) else None
            yield {"author": users.get(author), **item} if isinstance(author, str) else item
    elif isinstance(page := value.get("feed", value.get("posts", value.get("statuses"))), list):
        yield from page
    elif "meta" not in value:  # X's page with no results has nothing else.
        yield value


def _users(includes: Any) -> dict[str, Json]:
    try:
        return {user["id"]: user for user in includes["users"]}
    except (KeyError, TypeError):
        return {}


def fields(item: Any) -> Fields | None:
    """None for a notice in a stream, such as of a deletion or a like."""
    if not isinstance(item, dict):
        raise BadCell("It is not a JSON object.")
    try:
        return _fields(item)
    except KeyError as error:
        raise BadCell(f"It has no {error.args[0]}.") from None
    except (TypeError, AttributeError, ValueError):
        raise BadCell("A value in it is not of the kind that its platform gives.") from None


def _fields(item: Json) -> Fields | None:
    if "id_str" in item or isinstance(item.get("user"), dict):
        return _x_v1(item)
    if "author_id" in item or "edit_history_tweet_ids" in item or "referenced_tweets" in item:
        return _x_v2(item)
    if "created_utc" in item:
        return _reddit(item)
    if "account" in item and "content" in item:
        return _mastodon(item)
    if "text" not in item or "id" not in item or "created_at" not in item:
        if "post" in item or "record" in item:
            return _bluesky(item)
        if "time_us" in item:
            return _jetstream(item)
        if len(item) == 1 and item.keys() <= _X_NOTICES:
            return None
        item = {_OWN_KEYS.get(word_key(key), word_key(key)): value for key, value in item.items()}
    author, followers, friends = item.get("author"), item.get("followers"), item.get("friends")
    return Fields(item["id"], item["created_at"], item["text"], author, followers, friends)


def _x_v1(tweet: Json) -> Fields:
    user, original = tweet.get("user") or {}, tweet.get("retweeted_status")
    said = original or tweet  # A retweet's own text is cut short.
    text = (said.get("extended_tweet") or said).get("full_text") or said.get("text")
    return Fields(
        tweet.get("id_str") or tweet["id"],
        tweet["created_at"],
        html.unescape(text or tweet.get("full_text") or tweet["text"]),
        user.get("id_str") or user.get("id"),
        user.get("followers_count"),
        user.get("friends_count"),
        repost=bool(original),
    )


def _x_v2(tweet: Json) -> Fields:
    metrics = (tweet.get("author") or {}).get("public_metrics") or {}
    written, edited = tweet["created_at"], None
    # An edit is a new tweet. The first version's id holds the time at which that was written.
    versions = tweet.get("edit_history_tweet_ids") or []
    if tweet["id"] in versions[1:]:
        written, edited = (int(versions[0]) >> 22) + _X_EPOCH_MS, written
    return Fields(
        tweet["id"],
        written,
        html.unescape((tweet.get("note_tweet") or tweet)["text"]),
        tweet.get("author_id"),
        metrics.get("followers_count"),
        metrics.get("following_count"),
        edited,
        any(each["type"] == "retweeted" for each in tweet.get("referenced_tweets") or []),
    )


def _bluesky(item: Json) -> Fields:
    post, reason = item.get("post", item), item.get("reason") or {}
    record = post["record"]
    if "by" in reason:  # The other reason for a post to be in a feed is that it is pinned.
        author = reason["by"]["did"]
        uri = reason.get("uri") or f"{post['uri']}#{author}"
        return Fields(uri, reason["indexedAt"], record["text"], author, repost=True)
    # `createdAt` is only the client's claim, so the server's time counts as an edit.
    author, seen = post["author"]["did"], post.get("indexedAt")
    return Fields(post["uri"], record["createdAt"], record["text"], author, edited_at=seen)


def _jetstream(event: Json) -> Fields | None:
    commit = event.get("commit") or {}
    if commit.get("collection") != "app.bsky.feed.post" or "record" not in commit:
        return None
    author, record = event["did"], commit["record"]
    uri = f"at://{author}/{commit['collection']}/{commit['rkey']}"
    return Fields(uri, record["createdAt"], record["text"], author, edited_at=event["time_us"])


def _mastodon(status: Json) -> Fields:
    account, original = status["account"], status.get("reblog")
    said = original or status
    return Fields(
        status["id"],
        status["created_at"],
        html.unescape(_TAG.sub("", _BREAK.sub("\n", said["content"]))).strip(),
        account["acct"],
        account.get("followers_count"),
        account.get("following_count"),
        said.get("edited_at"),
        bool(original),
        "mastodon:",
    )


def _reddit(item: Json) -> Fields:
    comment = "body" in item
    text = item["body"] if comment else f"{item['title']}\n{item.get('selftext') or ''}".strip()
    edited = item.get("edited") or None
    if edited is True:  # All that is known is that it was before the dump was made.
        edited = item.get("retrieved_on") or item.get("retrieved_utc") or UNDATED
    return Fields(
        item["id"],
        item["created_utc"],
        html.unescape(text),
        None if item.get("author") == "[deleted]" else item.get("author"),
        edited_at=edited,
        repost=bool(item.get("crosspost_parent")),
        series="t1_" if comment else "t3_",
    )
