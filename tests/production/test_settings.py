from ipaddress import ip_network

import pytest
from django.db import OperationalError, connection

from crowdsurvey.accounts.throttle import client_address
from tests.installation import Installation

VISITOR, CLAIM = "192.0.2.1", "198.51.100.7"


def test_an_https_address_is_all_that_the_deployment_check_needs(tmp_path):
    site = Installation(tmp_path / "home", CROWDSURVEY_URL="https://picks.example.org")
    said = site.run("check", "--deploy", "--fail-level", "WARNING")
    assert said == "System check identified no issues (2 silenced).\n"


def test_a_secret_key_may_start_with_a_dollar(tmp_path):
    site = Installation(tmp_path / "home", CROWDSURVEY_SECRET_KEY="$" + "abcdefgh" * 7)
    site.run("--version")
    assert not (site.home / "secret_key").exists()


@pytest.mark.parametrize(
    ("proxies", "peer", "forwarded", "believed"),
    [
        ([], VISITOR, CLAIM, VISITOR),
        ([], "127.0.0.1", CLAIM, "127.0.0.1"),
        (["127.0.0.1"], "10.0.0.9", CLAIM, "10.0.0.9"),
        (["127.0.0.1"], "127.0.0.1", f"{CLAIM}, {VISITOR}", VISITOR),
        (["127.0.0.1"], "::ffff:127.0.0.1", f"nonsense,{VISITOR}", VISITOR),
        (["10.0.0.0/8"], "10.0.0.9", f"{CLAIM}, {VISITOR}, 10.0.0.8", VISITOR),
        (["::1"], "::1", "2001:db8::5", "2001:db8::/64"),
    ],
)
def test_only_our_proxies_may_say_who_a_visitor_is(
    rf, settings, proxies, peer, forwarded, believed
):
    settings.PROXIES = [ip_network(each) for each in proxies]
    assert client_address(rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == believed


def test_a_server_is_ready_without_a_worker_and_alive_without_a_database(client, db):
    def statuses():
        return [client.get(f"/health/{path}").status_code for path in ("live/", "ready/", "")]

    def away(*_):
        raise OperationalError("connection refused")

    assert statuses() == [200, 200, 503]
    with connection.execute_wrapper(away):
        assert statuses() == [200, 503, 503]
