from crowdsurvey.background import swept_task
from crowdsurvey.mail import outbox


@swept_task
def send_mail() -> None:
    outbox.send_due()
