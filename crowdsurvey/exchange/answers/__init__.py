"""Importing answers: `reading` spools the file, `merging` compares, `staging` publishes."""

from tempfile import TemporaryFile

from crowdsurvey.exchange.answers.merging import Merger
from crowdsurvey.exchange.answers.reading import AnswerFile
from crowdsurvey.exchange.answers.staging import Stage, clear_leftovers
from crowdsurvey.exchange.jobs import Job, Summary
from crowdsurvey.forecasts.wording import counted


def import_answers(job: Job) -> Summary:
    """Needs the season's `import_turn`, unless it is a dry run."""
    with TemporaryFile() as scratch:
        file = AnswerFile(job, scratch)
        summary = Summary("answers", notes=file.notes + file.index.stray_notes("answers"))
        merger = Merger(job.season, file, summary)
        stage = None if job.dry_run else Stage(file, merger.participant_ids)
        for done, answers in file.groups():
            ballots = merger.changed_ballots(answers)
            if stage:
                stage.write(ballots)
            job.progress("Saving" if stage else "Comparing", done)
        people = counted(merger.people, "participant")
        summary.notes.insert(0, f"The file has {counted(merger.ballots, 'ballot')} of {people}.")
        if stage and summary.alters:
            with job.publishing(summary):
                stage.publish()
            clear_leftovers(job.season)
    return summary
