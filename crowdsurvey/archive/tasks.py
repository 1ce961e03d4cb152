from crowdsurvey.archive import exports
from crowdsurvey.background import swept_task


@swept_task
def run_export(export_id: int) -> None:
    exports.run(export_id)
