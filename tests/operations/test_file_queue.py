from queue import Empty

import pytest
from kombu import Connection


@pytest.fixture
def channel(settings, tmp_path):
    folders = dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], str(tmp_path))
    return Connection(
        transport=settings.CELERY_BROKER_TRANSPORT, transport_options=folders
    ).channel()


def test_a_worker_cannot_take_a_message_that_is_still_being_written(channel):
    class LooksMeanwhile:
        def __json__(self):
            with pytest.raises(Empty):
                channel._get("work")
            return "whole"

    channel._put("work", {"body": LooksMeanwhile()})
    assert channel._get("work") == {"body": "whole"}


def test_files_that_a_power_cut_left_empty_stop_nothing(channel, tmp_path):
    for name in ("0_0.work.msg", "tasks.exchange"):
        (tmp_path / name).touch()
    channel.exchange_declare("tasks")
    channel.queue_bind("work", "tasks", "work")
    channel.basic_publish(channel.prepare_message("whole"), "tasks", "work")
    assert channel.basic_get("work", no_ack=True).body == b"whole"
    assert not list(tmp_path.glob("*.msg"))
