"""A mapped file as a table in our own layout, whose faults point into the file as it was."""

from collections.abc import Iterator
from contextlib import contextmanager

from crowdsurvey.exchange.jobs import Job
from crowdsurvey.exchange.mappings import long, wide
from crowdsurvey.exchange.mappings.definition import LONG, Mapping
from crowdsurvey.exchange.mappings.shape import Source
from crowdsurvey.exchange.refusals import BadCell, Faults, Refusal
from crowdsurvey.exchange.tables import Layout, Rows, Table
from crowdsurvey.forecasts.wording import counted


@contextmanager
def mapped_table(job: Job, mapping: Mapping, layout: Layout) -> Iterator[Table]:
    levels = _levels(job, mapping)
    with (long.read if mapping.layout == LONG else wide.read)(job, mapping) as source:
        faults = Faults(source.origin)
        rows = _rows(source, mapping, levels, layout.required + layout.optional, faults)
        yield Table.of(layout, rows, source.notes, faults)
        faults.refuse_if_any()


def _levels(job: Job, mapping: Mapping) -> long.Levels | None:
    if mapping.participants_file and not job.participants_file:
        raise Refusal(
            "The mapping takes knowledge from a file of participants. "
            "Send that file too (by command, with --participants)."
        )
    if job.participants_file and not mapping.participants_file:
        raise Refusal("The mapping names no columns for the file of participants.")
    return long.Levels(job.participants_file, mapping) if job.participants_file else None


def _rows(
    source: Source,
    mapping: Mapping,
    levels: long.Levels | None,
    columns: tuple[str, ...],
    faults: Faults,
) -> Rows:
    others = [(r, mapping.decoder(r)) for r in ("confidence", "knowledge") if r in mapping.columns]
    picked = unpicked = 0
    for number, answer in source.answers:
        try:
            answer["pick"] = source.pick(number, answer["pick"])
            if not answer["pick"]:
                unpicked += 1
                continue
            for role, decode in others:
                answer[role] = decode(answer[role])
            if levels:
                answer["knowledge"] = levels.of(answer)
        except BadCell as fault:
            faults.add(number, fault.column, fault.cause)
            continue
        picked += 1
        yield number, [answer.get(column, "") for column in columns]
    if unpicked:
        source.notes.append(f"Left out for having no pick: {counted(unpicked, 'answer')}.")
    if levels:
        source.notes.extend(levels.notes())
    if not picked:
        faults.refuse_if_any()
        raise Refusal(" ".join(["The file has no picks.", *source.notes]))
