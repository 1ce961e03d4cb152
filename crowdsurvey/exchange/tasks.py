from crowdsurvey.background import swept_task
from crowdsurvey.exchange import uploads


@swept_task
def run_upload(upload_id: int) -> None:
    uploads.run(upload_id)
