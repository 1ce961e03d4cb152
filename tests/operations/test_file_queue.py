from queue import Empty

import pytest
from kombu import Connection


def test_a_worker_cannot_take_a_message_that_is_still_being_written(settings, tmp_path):
    folders = dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], str(tmp_path))
    channel = Connection(
        transport=settings.CELERY_BROKER_TRANSPORT, transport_options=folders
    ).channel()

    class LooksMeanwhile:
        def __json__(self):
            with pytest.raises(Empty):
                channel._get("work")
            return "whole"

    channel._put("work", {"body": LooksMeanwhile()})
    assert channel._get("work") == {"body": "whole"}
