from crowdsurvey.analysis import report_queue
from crowdsurvey.background import swept_task


@swept_task
def write_report(report_id: int) -> None:
    report_queue.write(report_id)
