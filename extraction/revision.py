"""The learned stage. It revises an author's own forecasts of a win or a draw.

It may drop one, change its strength or scope, or add one that no rule reads. Denials and the other
kinds are left as the rules gave them.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from extraction import network
from extraction.grammar import NONE
from extraction.memory import Memory
from extraction.network import CUP, CUP_ON_GAME_DAY, FORECAST, STRONG, Weights
from extraction.parser import Parsed, Parser
from extraction.predictions import DRAW, OWN_FORECASTS, Prediction, Span
from extraction.scanning import Scan
from extraction.symbols import code_points
from extraction.views import Subject, Viewer, subjects_of, wins_for

# In log-odds. A rule is overruled only on good evidence, so that the grammar stays predictable.
ADD_ABOVE = 0.5
DROP_BELOW = -3.0
CHANGE_BEYOND = 2.0
_VIEWS_AT_ONCE = 128
"""So few keep the network's work in the processor's cache."""

Odds = Sequence[float]


class Reviser:
    def __init__(self, parser: Parser, weights: Weights) -> None:
        self._parser = parser
        self._weights = weights
        self._viewer = Viewer(parser, weights["word_names"].tolist(), weights["class_names"])
        self._network = network.Network(weights, self._viewer.classes)
        self._symbol_cues = self._viewer.classes @ weights["class_cues"]
        ends = parser.grammar.members["STOP"] + parser.grammar.members["ASK"]
        self._sentence = re.compile(f"[^{ends}]+")
        self._revised = Memory[list[Prediction]]()

    def revise(self, scan: Scan, posts: Mapping[int, Parsed]) -> dict[int, list[Prediction]]:
        """The predictions of those posts that are worth a second look."""
        promise = np.add.reduceat(self._cues(*scan.end_to_end), scan.starts[:-1])
        likely = (promise > self._weights["least_promise"]).tolist()
        keys = {
            i: (post.ids, post.cast.ids)
            for i, post in posts.items()
            if likely[i] or (post.found and any(p.kind in OWN_FORECASTS for p in post.found))
        }
        return self._revised.answers(keys, lambda new: self._revisions([posts[i] for i in new]))

    def _revisions(self, posts: list[Parsed]) -> Iterator[list[Prediction]]:
        subjects = [subjects_of(self._parser, post) for post in posts]
        odds = iter(self._odds([subject for each in subjects for subject in each]))
        for post, seen in zip(posts, subjects, strict=True):
            yield self._revision(post.found, [(subject, next(odds)) for subject in seen])

    def _cues(self, ids: network.Array, symbols: network.Array) -> network.Array:
        """How much each word speaks for a forecast, wherever it stands."""
        own = self._weights["word_cues"].take(self._viewer.words(ids))
        return own + self._symbol_cues.take(symbols)

    def _odds(self, subjects: list[Subject]) -> list[Odds]:
        odds: list[Odds] = []
        waiting = iter(subjects)
        while some := list(islice(waiting, _VIEWS_AT_ONCE)):
            odds += self._network.odds(self._viewer.views(some)).tolist()
        return odds

    def _revision(
        self, found: list[Prediction], judged: list[tuple[Subject, Odds]]
    ) -> list[Prediction]:
        for subject, odds in judged:
            if wins := wins_for(subject.team, found):
                if odds[FORECAST] < DROP_BELOW:
                    found = [each for each in found if each not in wins]
                elif len(wins) == 1:
                    found = [_adjusted(each, odds) if each in wins else each for each in found]
        for subject, odds in sorted(judged, key=lambda each: -each[1][FORECAST]):
            if odds[FORECAST] > ADD_ABOVE:
                found = found + [new for new in self._added(subject, odds) if _is_news(new, found)]
        return sorted(found, key=lambda each: each.spans)

    def _added(self, subject: Subject, odds: Odds) -> Iterator[Prediction]:
        """A clause that names the outcome gives the opponent, the score and the words."""
        post, outcomes, team = subject
        named = [each for each in outcomes if each.team == team and not each.negated]
        if allowed := [each for each in named if each.kind != NONE]:
            new = max(allowed, key=lambda each: each.score is not None)
        elif named:
            return
        else:
            opponent = post.cast.opponent(team)
            teams = post.cast.game if team == DRAW else (team, opponent) if opponent else (team,)
            if not teams:
                return
            new = Prediction("", team, opponent, teams, spans=(self._most_telling_sentence(post),))
        new = new._replace(kind="strong" if odds[STRONG] > 0 else "weak", scope="match", faint=True)
        if odds[CUP] > 0 and team != DRAW:
            vague = odds[CUP_ON_GAME_DAY] < 0
            new = new._replace(scope="tournament", vague=vague, faint=vague)
            new = new._replace(opponent=None, teams=(team,), score=None)
        yield new

    def _most_telling_sentence(self, post: Parsed) -> Span:
        cues = self._cues(code_points(post.ids), code_points(post.symbols)).clip(min=0).tolist()
        spans = (sentence.span() for sentence in self._sentence.finditer(post.symbols))
        return max(spans, key=lambda span: sum(cues[slice(*span)]))


def _is_news(new: Prediction, found: list[Prediction]) -> bool:
    """Whether the author's view of its teams is still unknown."""
    return not any(
        each.kind in OWN_FORECASTS and not set(each.teams).isdisjoint(new.teams) for each in found
    )


def _adjusted(win: Prediction, odds: Odds) -> Prediction:
    if abs(odds[STRONG]) > CHANGE_BEYOND:
        win = win._replace(kind="strong" if odds[STRONG] > 0 else "weak")
    if len(win.teams) == 1 and not win.score and win.team != DRAW:
        lowest, highest = sorted((odds[CUP], odds[CUP_ON_GAME_DAY]))
        if lowest > CHANGE_BEYOND:
            win = win._replace(scope="tournament", vague=False, faint=False)
        elif highest < -CHANGE_BEYOND:
            win = win._replace(scope="match", vague=False)
    return win._replace(faint=True) if (win.kind, win.scope) == ("weak", "match") else win
