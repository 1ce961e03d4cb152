from tests.conftest import missing
from tests.faults import services
from tests.faults.kills import survive
from tests.faults.study import new_study
from tests.installation import eventually


def need_services():
    if services.ABSENT:
        missing(f"install {services.ABSENT}")


def test_nothing_is_lost_when_each_part_of_a_production_installation_is_killed(tmp_path):
    need_services()
    # The worker and beat outlive the first round, so they must find their own way back.
    rounds = [["Redis", "PostgreSQL"], ["worker", "beat", "web server"]]
    survive(tmp_path / "home", rounds, production=True)


def test_nothing_is_lost_or_left_running_when_an_embedded_installation_is_killed(tmp_path):
    survive(tmp_path / "home", [["serve", "web server"]], production=False)


def test_two_of_every_part_count_seal_and_mail_once_while_answers_race_the_closing(tmp_path):
    need_services()
    with new_study(tmp_path / "home", production=True, weeks=2, panel=60) as study:
        study.smtp.pause = 2  # Until both workers are sending.
        study.serve()
        study.serve()
        with study.crowd(at_once=30, pause=0) as crowd:
            crowd.is_served()
            study.close_next_week(1.5)
            study.is_closed_by_the_sweep()
        study.enter_results()
        study.catches_up()
        eventually(lambda: len(study.smtp.senders) > 1)
        study.smtp.pause = 0
        study.check_answers(crowd)
        assert not all(reply.saved for reply in crowd.replies), "nobody raced the closing"
        study.check_forecasts_and_seals(crowd)
        study.check_mail()
        assert not crowd.troubles
    assert " ERROR " not in (tmp_path / "servers.log").read_text()
