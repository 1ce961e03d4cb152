"""Importing the teams' Elo ratings at the season's start."""

from functools import partial

from crowdsurvey.exchange import cells
from crowdsurvey.exchange.jobs import Job, Summary
from crowdsurvey.exchange.matching import SeasonIndex
from crowdsurvey.exchange.tables import Layout
from crowdsurvey.forecasts.wording import counted

RATINGS = Layout(("team", "rating"))

_rating = partial(cells.number, low=500, high=2700, advice="An average team rates about 1500.")


def import_ratings(job: Job) -> Summary:
    index = SeasonIndex(job.season)
    ratings: dict[int, tuple[int, float]] = {}
    with job.table(RATINGS) as table:
        table.note_unread_columns()
        for row, team, rating in table.rows({"team": index.team, "rating": _rating}):
            first_row, first = ratings.setdefault(team.pk, (row, rating))
            if first != rating:
                table.faults.add(row, "rating", f"Row {first_row} gives {team} another rating.")
    summary = Summary("ratings", notes=table.notes)
    with job.publishing(summary):
        for team in job.season.teams.filter(pk__in=ratings):
            _, rating = ratings[team.pk]
            if summary.count(team.imported_rating, rating):
                before = "" if team.imported_rating is None else f"{team.imported_rating:.10g} → "
                summary.changes.append(f"{team}: {before}{rating:.10g}")
                team.imported_rating = rating
                team.save(update_fields=["imported_rating"])
        if unrated := [team.name for team in job.season.teams.filter(imported_rating=None)]:
            have = f"{counted(len(unrated), 'team')} with no imported rating"
            summary.notes.append(f"{have}: {', '.join(unrated)}.")
    return summary
