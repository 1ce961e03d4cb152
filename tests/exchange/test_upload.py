from datetime import timedelta

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from crowdsurvey.exchange import uploads
from crowdsurvey.exchange.models import Part, Upload
from crowdsurvey.exchange.tasks import run_upload
from tests.exchange.samples import ANSWERS, answers

FILE = ANSWERS + "ann,1,Bills,Jets,Bills,5,80,very\n"
STORED = [("ann", "Bills", 5, 80, 4)]


@pytest.fixture
def send(nfl, admin):
    def post(content, kind="answers"):
        data = {"kind": kind, "file": SimpleUploadedFile("mine.csv", content.encode())}
        return admin.post("/seasons/s/imports/", data).url

    return post


def test_nothing_is_saved_until_the_preview_is_confirmed(send, admin, nfl):
    url = send(FILE)
    assert "What would change" in admin.get(url).text
    assert answers() == []
    for _ in range(2):
        assert "What changed" in admin.post(url, {"confirm": ""}, follow=True).text
    assert answers() == STORED
    assert nfl.changes.filter(actor="owner@example.org", text__contains="mine.csv").count() == 1
    assert not Part.objects.exists()


def test_a_refusal_shows_the_files_text_as_text(send, admin):
    page = admin.get(send(FILE.replace("very", "<script>"))).text
    assert "Row 2, column knowledge: “&lt;script&gt;”" in page


def test_a_question_is_answered_without_sending_the_file_again(send, admin):
    url = send(FILE.replace("80", "0.8"))
    assert "Proportions: 0.62 is 62%" in admin.get(url).text
    admin.post(url, {"shares": "proportions"})
    admin.post(url, {"confirm": ""})
    assert answers() == STORED


def test_a_large_file_waits_for_a_worker_and_duplicate_tasks_are_harmless(send, admin):
    url = send(FILE + ("," * 99 + "\n") * 30_000)
    for step in ({"confirm": ""}, {}):
        assert 'http-equiv="refresh"' in admin.get(url).text
        [waiting] = uploads.waiting()
        run_upload(waiting)
        run_upload(waiting)
        admin.post(url, step)
    assert (answers(), uploads.waiting()) == (STORED, [])


def test_work_that_keeps_killing_its_worker_is_given_up(send, admin):
    url = send(FILE)
    Upload.objects.update(state="importing", attempts=uploads.MOST_ATTEMPTS)
    run_upload(*uploads.waiting())
    assert "cut off 3 times" in admin.get(url).text


def test_an_unconfirmed_file_is_dropped_after_a_day(send):
    send(FILE)
    assert uploads.waiting() == []
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        run_upload(*uploads.waiting())
        assert (Part.objects.count(), uploads.waiting()) == (0, [])
