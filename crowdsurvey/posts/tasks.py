from celery import shared_task

from crowdsurvey.exchange import errands
from crowdsurvey.posts.findings import Finder


@shared_task
def read_posts(errand_id: int) -> None:
    errands.run(errand_id, lambda errand: Finder(errand.upload.season).rows)
