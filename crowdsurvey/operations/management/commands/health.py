from typing import Any

from django.core.management import CommandError

from crowdsurvey import commands
from crowdsurvey.operations import health


class Command(commands.Command):
    help = "Fail unless the database works and the sweep is running, as /health/ does."

    def handle(self, *args: Any, **options: Any) -> None:
        worker = health.worker()
        if not worker.working:
            raise CommandError(f"{worker.name}: {worker.detail}")
        self.stdout.write(f"{worker.name}: {worker.detail}")
