import smtplib
import threading
import time
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.urls import reverse
from django.utils import timezone

from crowdsurvey.mail import outbox
from crowdsurvey.mail.models import Mail
from crowdsurvey.sqlite.base import DatabaseWrapper
from crowdsurvey.survey.models import Answer
from tests.builders import Person, make_season


def database_away():
    def refuse(execute, query, *rest):
        if "SAVEPOINT" in query:
            return execute(query, *rest)
        raise OperationalError("connection refused")

    return connection.execute_wrapper(refuse)


def test_without_scripts_an_answer_is_kept_through_an_outage_and_sent_with_one_press(db):
    person = Person(make_season()).begin()
    with database_away():
        page = person.answer(confidence=4, agreement=71)
    assert (page.status_code, page["Retry-After"]) == (503, "5")
    assert "connection refused" not in page.text
    assert person.send().status_code == 200
    assert Answer.objects.values_list("confidence", "agreement").get() == (4, 71)


def test_the_outage_page_never_repeats_a_password(db, client):
    with database_away():
        page = client.post(reverse("login"), {"username": "a@example.org", "password": "hunter2"})
    assert (page.status_code, "hunter2" in page.text) == (503, False)


def test_the_api_says_when_to_try_again(db, client):
    with database_away():
        reply = client.get("/api/v1/seasons/", headers={"Authorization": "Bearer cs_0"})
    assert (reply.status_code, reply["Retry-After"]) == (503, "5")
    assert reply.json()["code"] == "unavailable"


def test_a_worker_that_dies_while_connecting_loses_no_mail(db, smtp, monkeypatch):
    Mail.objects.create(to="a@example.org", expires_at=timezone.now() + timedelta(days=1))
    with monkeypatch.context() as patch:
        patch.setattr(smtplib.SMTP, "connect", lambda *_: (_ for _ in ()).throw(SystemExit))
        with pytest.raises(SystemExit):
            outbox.send_due()
    outbox.send_due()
    assert len(smtp.received) == 1


def test_a_busy_job_cannot_starve_a_write_on_sqlite(tmp_path, django_db_blocker):
    options = {"transaction_mode": "IMMEDIATE", "timeout": 30}
    config = connection.settings_dict | {"NAME": tmp_path / "database", "OPTIONS": options}
    done, turns = threading.Event(), []

    def job():
        busy = DatabaseWrapper(config)
        while not done.is_set() and len(turns) < 200:
            busy.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)
            turns.append(time.sleep(0.03))
            busy.commit()
            busy.set_autocommit(True)
        busy.close()

    with django_db_blocker.unblock():
        ours, thread = DatabaseWrapper(config), threading.Thread(target=job)
        ours.cursor().execute("CREATE TABLE quiz (score)")
        thread.start()
        for _ in range(10):
            time.sleep(0.02)
            ours.cursor().execute("INSERT INTO quiz VALUES (1)")
        done.set()
        thread.join()
        ours.close()
    assert 0 < len(turns) < 200
