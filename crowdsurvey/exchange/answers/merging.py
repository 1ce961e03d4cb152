"""Laying a file's answers over the ballots that earlier imports left."""

import numpy as np

from crowdsurvey.exchange import cells
from crowdsurvey.exchange.answers.reading import AnswerFile, in_ballot_order, same, starts
from crowdsurvey.exchange.answers.spool import Records
from crowdsurvey.exchange.jobs import Summary
from crowdsurvey.exchange.refusals import quoted
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.models import Answer, Ballot

STORED = 0
"""The row number of a record that comes from the database."""


class Merger:
    def __init__(self, season: Season, file: AnswerFile, summary: Summary) -> None:
        self._file = file
        self._summary = summary
        self._games = {game.pk: at for at, game in enumerate(file.games)}
        self.ballots = self.people = 0
        self.participant_ids = np.zeros(len(file.participants), dtype=np.int64)
        """The key of each of the file's participants, or 0 for a new one."""
        known = season.participants.exclude(imported_id="").values_list("imported_id", "pk")
        others = []
        for name, pk in known.iterator():
            if name in file.participants:
                self.participant_ids[file.participants[name]] = pk
            else:
                others.append(name)
        if not self.participant_ids.all():
            summary.notes += _lookalikes(list(file.participants), others)

    def changed_ballots(self, answers: Records) -> Records:
        """Count the answers, and give every ballot that they alter in full, in ballot order."""
        self.ballots += int(starts(answers, "participant", "week").sum())
        self.people += int(starts(answers, "participant").sum())
        stored = self._stored(answers)
        if not len(stored):
            self._summary.added += len(answers)
            return answers
        # The sort is stable, so a file's answer comes straight after the one that it replaces.
        both = in_ballot_order(np.concatenate([stored, answers]))
        firsts = starts(both, "participant", "week")
        ballot = firsts.cumsum() - 1
        in_file = both["row"] != STORED
        old_level, new_level = (
            np.fmax.reduceat(np.where(part, both["knowledge"], np.nan), np.flatnonzero(firsts))
            for part in (~in_file, in_file)
        )
        level = np.where(np.isnan(new_level), old_level, new_level)
        both["knowledge"] = level[ballot]

        new = np.flatnonzero(~starts(both, "participant", "game"))
        old = new - 1
        kept = same(level, old_level)[ballot[new]]
        same_pick = both["pick"][new] == both["pick"][old]
        for name in self._file.values:
            values = both[name]
            # A blank keeps what is stored, unless that was said of another pick.
            values[new] = np.where(np.isnan(values[new]) & same_pick, values[old], values[new])
            kept &= same(values[new], values[old])
        self._summary.added += len(answers) - len(new)
        self._summary.changed += int((~kept).sum())
        self._summary.unchanged += int(kept.sum())

        in_file[new[kept]] = False
        wanted = np.isin(ballot, ballot[in_file])
        wanted[old] = False
        changed: Records = both[wanted]
        return changed

    def _stored(self, answers: Records) -> Records:
        """Every stored answer on the ballots that these answers belong to."""
        heads = answers[starts(answers, "participant", "week")]
        heads = heads[self.participant_ids[heads["participant"]] > 0]
        ids = self.participant_ids[heads["participant"]].tolist()
        keys = zip(ids, heads["week"].tolist(), strict=True)
        positions = dict(zip(keys, heads["participant"].tolist(), strict=True))
        found = Ballot.objects.filter(participant__in=set(ids))
        ballots = {
            pk: ((STORED, positions[participant, week], week), knowledge)
            for pk, participant, week, knowledge in found.values_list(
                "pk", "participant", "week", "knowledge"
            )
            if (participant, week) in positions
        }
        rows = Answer.objects.filter(ballot__in=list(ballots))
        return np.array(
            [
                (*ballots[row[0]][0], self._games[row[1]], *row[2:], ballots[row[0]][1])
                for row in rows.values_list("ballot", "fixture", *self._file.values)
            ],
            dtype=self._file.dtype,
        )


def _lookalikes(in_file: list[str], others: list[str]) -> list[str]:
    """A note on names such as Ann and ann, or 007 and 7. Ids may truly differ by that little."""
    names = in_file + others
    keys = np.fromiter((hash(cells.word_key(name).lstrip("0") or name) for name in names), np.int64)
    order = keys.argsort(kind="stable")
    alike = np.flatnonzero((np.diff(keys[order]) == 0) & (order[:-1] < len(in_file)))
    if not len(alike):
        return []
    one, other = (quoted(names[at]) for at in order[alike[0] : alike[0] + 2])
    more = f", as are {len(alike) - 1:,} more such pairs" if len(alike) > 1 else ""
    return [f"{one} and {other} are taken for two people{more}. If they are one, spell them alike."]
