from datetime import timedelta

from django.test import Client
from django.utils import timezone

from tests.builders import make_season, member, sweep

PASSWORD = "another long password"
STAFF = "/seasons/cup/settings/staff/"


def sign_in(password, **client):
    account = {"username": "owner@example.org", "password": password}
    return Client(**client).post("/account/sign-in/", account)


def test_guessing_is_stopped_for_a_while_without_locking_the_owner_out(owner, time_machine):
    for _ in range(10):
        assert "do not match" in sign_in("wrong").text
    assert "Too many attempts" in sign_in("a long password").text
    assert sign_in("a long password", REMOTE_ADDR="127.0.0.2").status_code == 302
    time_machine.move_to(timezone.now() + timedelta(minutes=16))
    assert sign_in("a long password").status_code == 302


def test_a_password_is_reset_by_a_link_that_works_once(owner, client, smtp):
    pages = [
        client.post("/account/reset/", {"email": email}, follow=True).context["messages"]
        for email in ("Owner@example.org", "nobody@example.org")
    ]
    assert len({str(message) for page in pages for message in page}) == 1
    sweep()
    assert len(smtp.received) == 1
    link = smtp.link("owner@example.org")
    client.post(client.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert sign_in(PASSWORD).status_code == 302
    assert "has been used" in Client().get(link, follow=True).text


def test_an_invitation_makes_an_account_with_that_role_once(admin, client, smtp):
    season = make_season()
    admin.post(STAFF, {"email": "New@example.org", "role": "researcher"})
    sweep()
    link = smtp.link("new@example.org")
    chosen = {"email": "other@example.org", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post(link, chosen).url == "/seasons/cup/"
    assert str(season.memberships.get()) == "new@example.org (researcher)"
    assert client.get(STAFF).status_code == 403
    assert "has been used" in Client().get(link, follow=True).text


def test_an_invitation_cannot_take_over_an_existing_account(owner):
    season = make_season()
    inviter = member(season, "admin")
    inviter.post(STAFF, {"email": owner.email, "role": "admin"})
    link = season.invitations.get().link
    for browser in (inviter, Client()):
        assert "sign-in" in browser.post(link, {"password1": PASSWORD, "password2": PASSWORD}).url
    assert sign_in("a long password").status_code == 302


def test_somebody_with_an_account_accepts_by_signing_in(admin):
    season = make_season()
    colleague = member(make_season("other"), "researcher")
    admin.post(STAFF, {"email": "researcher@example.org", "role": "admin"})
    colleague.post(season.invitations.get().link)
    assert colleague.get(STAFF).status_code == 200


def test_an_invitation_expires_after_a_week(admin, client, time_machine):
    season = make_season()
    admin.post(STAFF, {"email": "new@example.org", "role": "admin"})
    time_machine.move_to(timezone.now() + timedelta(days=8))
    assert "has expired" in client.get(season.invitations.get().link, follow=True).text


def test_roles_change_but_the_last_admin_stays(db):
    season = make_season()
    boss, researcher = member(season, "admin"), member(season, "researcher")
    own, other = season.memberships.order_by("pk")
    assert "only admin" in boss.post(f"{STAFF}{own.pk}/", follow=True).text
    boss.post(f"{STAFF}{other.pk}/")
    assert researcher.get("/seasons/cup/").status_code == 404
    assert season.changes.first().text == "Removed researcher@example.org."
