from crowdsurvey.background import swept_task
from crowdsurvey.feeds import polling


@swept_task
def poll_feed(feed_id: int) -> None:
    polling.poll_if_due(feed_id)
