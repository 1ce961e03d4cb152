import subprocess

from tests.faults import large_jobs
from tests.faults.disk import SmallDisk
from tests.faults.study import new_study


def published(study):
    seasons = [season["slug"] for season in study.call("GET", "../")["results"]]
    revision = study.rows("SELECT revision FROM seasons_season WHERE slug = 'simulated'")
    return seasons, revision, study.call("GET", "../simulated/answers/?page_size=1")["results"]


def survives_a_kill(study, crowd, job):
    before, rows = published(study), job.count(study)
    large_jobs.kill_while_writing(study, job)
    assert job.count(study) > rows
    assert published(study) == before
    printed = large_jobs.import_beside(study, crowd, job)
    assert job.count(study) == rows + job.size
    return printed


def test_large_jobs_keep_nobody_out_and_a_kill_or_a_full_disk_leaves_no_half_state(tmp_path):
    home = tmp_path / "home"
    with SmallDisk(home) as disk, new_study(home, production=False, weeks=1) as study:
        study.serve("--only", "web")
        answers, posts, season = large_jobs.prepare(study, answers=96_000, posts=12_000, weeks=1)
        with study.crowd(at_once=2, pause=0.01) as crowd:
            crowd.is_served()
            with disk.full(study.site.servers[0]):
                crowd.is_asked_to_wait()
            crowd.is_served()

            before = published(study)
            process = study.site.start(*answers.arguments, stderr=subprocess.PIPE)
            with disk.nearly_full(process):
                message = process.stderr.read()
                assert process.wait() == 1
                assert (
                    message == "CommandError: The disk is full. Free some space, and try again.\n"
                )
                assert (published(study), answers.count(study)) == (before, 0)
                crowd.is_served()

            assert "96,000 added, 0 changed, 0 unchanged" in survives_a_kill(study, crowd, answers)
            large_jobs.export_beside(study, crowd)
            assert "96,000 answers" in survives_a_kill(study, crowd, season)
            assert "12,000 added, 0 changed, 0 unchanged" in survives_a_kill(study, crowd, posts)
        study.check_answers(crowd)
