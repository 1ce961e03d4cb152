"""Every word that a participant sees can be translated: shown with a made-up language."""

import re
import shutil
import subprocess
from datetime import timedelta
from html import unescape
from pathlib import Path

from django.utils import translation
from django.utils.html import strip_tags

import crowdsurvey
from crowdsurvey.mail.models import Mail
from crowdsurvey.survey.models import Participant
from crowdsurvey.survey.panel import sign_in_link
from tests.builders import Person, enter_result, make_season, sweep
from tests.conftest import missing


def made_up_catalogue(installation, folder):
    """Every string, with each word outside its placeholders turned into “ø”."""
    source = shutil.copytree(Path(crowdsurvey.__file__).parent, folder / "source")
    (source / "locale").mkdir()
    extract = [*installation.program, "makemessages", "--locale=eo", "--no-wrap"]
    subprocess.run(extract, cwd=source, env=installation.environment, check=True)
    catalogue = source / "locale/eo/LC_MESSAGES/django.po"
    lines = subprocess.check_output(["msgen", "--no-wrap", catalogue], text=True).splitlines()
    keep = r"%\(\w+\)[sd]|%[s%]|<[^>]+>|^msgstr(\[\d\])?"
    catalogue.write_text(
        "\n".join(
            re.sub(f"({keep})|[A-Za-z]+", lambda m: m[1] or "ø", line)
            if line.startswith("msgstr")
            else line
            for line in lines
            if "fuzzy" not in line
        )
    )
    subprocess.run(["msgfmt", "-o", catalogue.with_suffix(".mo"), catalogue], check=True)
    return source / "locale"


def test_no_english_is_left(embedded, tmp_path, settings, admin, time_machine):
    if not shutil.which("msgfmt"):
        missing("no GNU gettext on PATH")
    settings.LOCALE_PATHS = [made_up_catalogue(embedded, tmp_path)]
    settings.LANGUAGE_CODE = "eo"
    translation.deactivate()
    options = {"way_in": "panel", "protocol": "relaxed", "public_standings": True}
    quiz = [{"text": "?", "options": ["1", "2"], "right": 0}]
    season = make_season(games=1, weeks=2, league="football", quiz=quiz, **options)
    person = Person(season)
    pages = [person.page, person.send(email="a@b.cc")]
    mails = [f"{mail.subject} {mail.body}" for mail in Mail.objects.all()]
    pages.append(person.follow(sign_in_link(season, Participant.objects.get().pseudonym)).page)
    pages += [person.send(), person.send(knowledge=3), person.send(quiz0=0), person.answer()]
    pages.append(person.answer(expect_home=50, expect_draw=25, expect_away=25))
    time_machine.move_to(season.weeks.first().closes_at + timedelta(hours=1))
    pages.append(person.reload())
    enter_result(admin, season.fixtures.first(), home_score=1, away_score=1)
    sweep()
    for path in ("me/", "me/settings/", "me/erase/", "standings/", "nothing/"):
        pages.append(person.client.get(f"/s/cup/{path}"))

    spoken = [
        value
        for page in pages
        for value in re.findall(
            r'(?:aria-label|data-(?:slow|failed|unset|problem))="([^"]*)"', page.text
        )
    ]
    text = " ".join(
        [*mails, *spoken, *(unescape(strip_tags(p.text.replace("<", " <"))) for p in pages)]
    )
    data = r"http\S+|Team [A-Z]|cup|crowdsurvey|a@b\.cc|p[0-9a-f]{15}"
    assert set(re.findall(r"[A-Za-z]+", re.sub(data, "", text))) == set()
