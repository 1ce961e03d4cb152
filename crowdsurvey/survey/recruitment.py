"""Prolific and CloudResearch Connect: the ids that they send, and the way back to them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import F, Q, QuerySet

from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.survey.contacts import enrol
from crowdsurvey.survey.models import Ballot, Contact, Participant


@dataclass(frozen=True)
class Site:
    person: str
    study: str
    session: str
    link_suffix: str = ""
    """What the link given to the site must end with. Connect adds its own."""
    completion_link: str = ""


SITES = {
    "prolific": Site(
        "PROLIFIC_PID",
        "STUDY_ID",
        "SESSION_ID",
        "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}",
        "https://app.prolific.com/submissions/complete?cc={}",
    ),
    "connect": Site("participantId", "projectId", "assignmentId"),
}
# Never a comma, a line break or a leading sign, so an id is safe in a bonus file as it stands.
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")


def link_to_share(season: Season) -> str:
    return season.form_url + (SITES[season.way_in].link_suffix if season.recruited else "")


def arrive(season: Season, query: Mapping[str, str]) -> Contact | None:
    """The participant whom the link names, if it names one."""
    site = SITES[season.way_in]
    ids = {
        name.lower(): value.strip() for name, value in query.items() if _ID.fullmatch(value.strip())
    }
    person, study, session = (
        ids.get(n.lower(), "") for n in (site.person, site.study, site.session)
    )
    return enrol(season, outside_id=person, study_id=study, session_id=session) if person else None


def ballots_of_study(participant: Participant) -> QuerySet[Ballot]:
    """Those for the study that sent them last; all, if its link named no study."""
    latest = "participant__contact__study_id"
    return participant.ballots.filter(Q(study_id=F(latest)) | Q(**{latest: ""}))


def ballots_of_submission(participant: Participant) -> QuerySet[Ballot]:
    """Those known to be for the submission that sent them last."""
    named = participant.ballots.exclude(session_id="")
    return named.filter(session_id=F("participant__contact__session_id"))


def completion(season: Season, week: Week) -> dict[str, str]:
    """The `link` back to the site, or else the `code` to type there."""
    given = week.completion or season.completion
    if not season.recruited or not given:
        return {}
    if given.startswith("https://"):
        return {"link": given}
    return {"link": SITES[season.way_in].completion_link.format(given), "code": given}
