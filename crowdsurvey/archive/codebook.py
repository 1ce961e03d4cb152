"""Every table of an export and every column, each described once.

Files, the data package's schema, its codebook and reading a season back all follow from this.
"""

from dataclasses import dataclass

from django.db import models

from crowdsurvey.survey.models import Crowd

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    """As Table Schema names it: string, integer, number, boolean or datetime."""
    description: str


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    key: tuple[str, ...]
    columns: tuple[Column, ...]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def _table(name: str, description: str, key: str, *columns: tuple[str, str, str]) -> Table:
    return Table(name, description, tuple(key.split()), tuple(Column(*each) for each in columns))


def _crowd_rules() -> list[tuple[str, str, str]]:
    types = {models.BooleanField: "boolean", models.IntegerField: "integer"}
    return [
        (
            field.name,
            next((name for kind, name in types.items() if isinstance(field, kind)), "string"),
            f"Rule: {field.verbose_name}. Knowledge runs from 1, not at all, to 5, extremely."
            if "knowledge" in field.name
            else f"Rule: {field.verbose_name}.",
        )
        for field in Crowd._meta.concrete_fields
        if field.name not in ("id", "season", "slug", "name")
    ]


_PARTICIPANT = ("participant", "string", "The participant's pseudonym.")
_WEEK = ("week", "string", "The week's number or name.")
_GAME = (("game", "string", "The game's lasting code."), _WEEK)
_TEAMS = (("home", "string", "The home team."), ("away", "string", "The away team."))
_FORECASTER = (
    ("method", "string", "A method's key, expert:NAME, or an imported source's name."),
    ("crowd", "string", "The crowd's slug, where the method draws on one."),
)
_KNOWLEDGE = (
    "knowledge",
    "string",
    "That week's self-rating: extremely, very, moderately, slightly or not at all.",
)
_POST = ("post", "integer", "A hash of the post's id.")
_IMPORTED = ("imported", "boolean", "Came from a file, not from the form.")

_TABLES = [
    _table(
        "season", "The season and its protocol: one row.", "slug",
        ("slug", "string", "Its short name."),
        ("name", "string", "Its name."),
        ("simulated", "boolean", "Whether all the data is simulated."),
        ("league", "string", "nfl, football or other; it sets Elo's rules and a game's length."),
        ("time_zone", "string", "An IANA zone. All times in the export are UTC."),
        ("outcome_count", "integer", "2, or 3 where a draw can be picked."),
        ("closing", "string", "week or game: whether games close together."),
        ("protocol", "string", "paper, with no way back, or relaxed."),
        ("fresh_people", "boolean", "Whether people could take part only once."),
        ("ask_demographics", "boolean", "Whether age and gender were asked."),
        ("consent_text", "string", "What participants agreed to."),
        ("quiz", "string", "The knowledge quiz, with * before each right option."),
        ("created_at", "datetime", "When the season was created."),
    ),
    _table(
        "teams", "One row a team.", "name",
        ("name", "string", "Its name."),
        ("aliases", "string", "Its other names, one a line."),
        ("imported_rating", "number", "Elo at the season's start, if imported."),
        ("carried_rating", "number", "Elo carried over from earlier seasons; used otherwise."),
    ),
    _table(
        "weeks", "One row a week, in order.", "name",
        ("name", "string", "Its number or name."),
        ("chosen_opening", "datetime", "The opening, if an admin chose one."),
        ("chosen_closing", "datetime", "The closing, if an admin chose one."),
    ),
    _table(
        "fixtures", "One row a game.", "game",
        *_GAME, *_TEAMS,
        ("kickoff", "datetime", "The kick-off."),
        ("closes_at", "datetime", "The deadline for answers."),
        ("closed", "boolean", "Whether it had closed. Only closed games have answers here."),
        ("status", "string", "scheduled, final, postponed or void."),
        ("home_score", "integer", "The home team's score."),
        ("away_score", "integer", "The away team's score."),
        ("winner", "string", "Who went through after a level score."),
        ("result_by_admin", "boolean", "Whether an admin typed the result."),
        ("neutral", "boolean", "Played on neutral ground."),
        ("home_rank", "integer", "The home team's ranking."),
        ("away_rank", "integer", "The away team's ranking."),
        ("home_odds", "number", "Decimal odds of a home win."),
        ("draw_odds", "number", "Decimal odds of a draw."),
        ("away_odds", "number", "Decimal odds of an away win."),
    ),
    _table(
        "crowds", "One row a crowd. An empty rule does not restrict it.", "slug",
        ("slug", "string", "Its short name."),
        ("name", "string", "Its name."),
        *_crowd_rules(),
    ),
    _table(
        "plan", "The pre-registered plan: one row, or none.", "method",
        ("method", "string", "The primary method."),
        ("rival", "string", "What it is compared with."),
        ("crowd", "string", "The crowd's slug."),
        ("notes", "string", "The researchers' own words."),
        ("frozen_at", "datetime", "When it was frozen."),
    ),
    _table(
        "participants", "One row a person with a ballot here.", "participant",
        _PARTICIPANT,
        ("age_range", "string", "Their age range, if given."),
        ("gender", "string", "woman, man or other, if given."),
        ("salt", "string", "Random; it goes into the hashes of their answers."),
    ),
    _table(
        "ballots", "One row a person and week, for weeks with a closed game.", "participant week",
        _PARTICIPANT, _WEEK, _KNOWLEDGE,
        ("quiz_score", "integer", "Right answers in the quiz."),
        ("order", "string", "The games' codes, in the order of asking."),
        ("started_at", "datetime", "When the self-rating was given."),
        ("games_began_at", "datetime", "When the first game was shown."),
        ("finished_at", "datetime", "When the last game was answered."),
        ("speeder", "boolean", "Flagged: most answers were very quick."),
        ("straight_liner", "boolean", "Flagged: the same ratings for every game."),
        ("exclusion", "string", "Why it is left out of every crowd, if it is."),
        _IMPORTED,
    ),
    _table(
        "answers", "One row a person and closed game, excluded ballots too.", "participant game",
        _PARTICIPANT, *_GAME, *_TEAMS,
        ("pick", "string", "The team picked, or draw."),
        ("confidence", "integer", "From 1, a guess, to 5, very high."),
        ("agreement", "number", "Two outcomes: the percentage of others expected to agree."),
        ("expect_home", "number", "Three outcomes: the percentage expected to pick the home team."),
        ("expect_draw", "number", "Three outcomes: the percentage expected to pick a draw."),
        ("expect_away", "number", "Three outcomes: the percentage expected to pick the away team."),
        ("seconds", "number", "The time taken, by the server's clock."),
        ("answered_at", "datetime", "When it was last saved."),
        _KNOWLEDGE, _IMPORTED,
        ("excluded", "boolean", "Its ballot is excluded, so no forecast uses it."),
    ),
    _table(
        "posts", "One row a social post that holds a prediction, without its text.", "post",
        _POST,
        ("author", "integer", "A number for the author; empty if the source named none."),
        ("at", "datetime", "When it was written or, if later, last edited."),
        ("followers", "integer", "The author's followers."),
        ("friends", "integer", "How many the author follows."),
    ),
    _table(
        "predictions", "One row a prediction read from a post.", "",
        _POST,
        ("kind", "string", "strong, weak, support, third_person, retweet, question or condition."),
        ("game", "string", "The game's code; empty if it is about the tournament."),
        ("pick", "string", "home, draw or away."),
        ("champion", "string", "The team said to win the tournament."),
        ("negated", "boolean", "It says that this will not happen."),
        ("score", "string", "The predicted score, the winner first."),
        ("review", "string", "corrected or rejected, if a researcher did so."),
    ),
    _table(
        "mentions", "One row for each side of a coming game that a post named.", "",
        _GAME[0],
        ("side", "string", "home or away."),
        _POST,
        ("at", "datetime", "The post's time."),
    ),
    _table(
        "forecasts", "One row a forecaster and closed game.", "",
        *_GAME, *_TEAMS, *_FORECASTER,
        ("kind", "string", "computed, expert or imported."),
        ("pick", "string", "The likeliest outcome; empty for a tie."),
        ("p_home", "number", "The probability of a home win."),
        ("p_draw", "number", "The probability of a draw."),
        ("p_away", "number", "The probability of an away win."),
        ("size", "integer", "How many voices it was made from."),
        ("correct", "number", "1, 0, or a tie's share of 1; empty if the game is not scored."),
    ),
    _table(
        "leaderboard", "One row a forecaster, over the weeks that a crowd answered.", "",
        ("rank", "integer", "By accuracy; empty if it missed many games."),
        *_FORECASTER,
        ("games", "integer", "Scored games that it forecast."),
        ("correct", "number", "Right picks, with a tie's share."),
        ("ties", "integer", "Games in which it favoured no one outcome."),
        ("accuracy", "number", "correct over games."),
        ("accuracy_low", "number", "The lower end of its 95% interval."),
        ("accuracy_high", "number", "The upper end of its 95% interval."),
        ("brier", "number", "The Brier score; lower is better."),
        ("log_score", "number", "The mean of −ln p, with p kept from 1% to 99%; lower is better."),
        ("rmse", "number", "The error of the home team's expected points."),
        ("coverage", "number", "The share of scored games that it forecast."),
        ("exploratory", "boolean", "Not the pre-registered result."),
    ),
    _table(
        "seals", "The hash chain, one row a seal.", "number",
        ("number", "integer", "Its place in the chain."),
        ("hash", "string", "The SHA-256 of body."),
        ("body", "string", "JSON: what was sealed and when, and the hash before it."),
    ),
    _table(
        "sealed_answers", "One row for each answer that a seal added or removed.", "",
        ("seal", "integer", "The seal's number."),
        ("removed", "boolean", "Removed rather than added."),
        ("hash", "string", "The answer's salted SHA-256."),
    ),
    _table(
        "contacts", "Who participants are. Only in an export that asked for it.", "participant",
        _PARTICIPANT,
        ("email", "string", "A panel member's address."),
        ("outside_id", "string", "Their id on the recruitment site."),
        ("imported_id", "string", "What an imported file called them."),
    ),
]  # fmt: skip

CODEBOOK = _table(
    "codebook", "A workbook's last sheet.", "",
    *((name, "string", "") for name in ("sheet", "column", "type", "meaning")),
)  # fmt: skip
TABLES = {table.name: table for table in _TABLES}
PACKAGED = [name for name in TABLES if name != "contacts"]
"""The tables of a data package, each after those that it refers to."""
TIDY = ["answers", "ballots", "participants", "fixtures", "forecasts", "leaderboard"]
"""The tables for analysis, which can be had singly and make up the workbook."""
LONG = ["participants", "ballots", "answers", "sealed_answers"]
"""The tables that grow with the crowd. Their rows are short, and are handled as columns."""
REFERENCES = {
    "participant": ("participants", "participant"),
    "game": ("fixtures", "game"),
    "week": ("weeks", "name"),
}
