import secrets
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from filelock import FileLock, Timeout

from crowdsurvey.accounts.models import User
from crowdsurvey.operations.management.commands import serve
from crowdsurvey.operations.simulation import simulate_season


class Command(serve.Command):
    help = "Simulate a season, apart from any real data, and serve it. Each run starts afresh."

    def execute(self, *args: Any, **options: Any) -> str | None:
        if not settings.DEMO:
            raise CommandError("Start the demo as `crowdsurvey demo`, which keeps its data apart.")
        try:
            with FileLock(settings.HOME / "demo.lock", blocking=False):
                for file in settings.HOME.glob("crowdsurvey.sqlite3*"):
                    file.unlink()
                return super().execute(*args, **options)
        except Timeout:
            raise CommandError("The demo is already running. Stop that one first.") from None

    def prepare(self) -> list[str]:
        season = simulate_season("demo")
        password = secrets.token_hex(6)
        owner = User.objects.create_superuser("demo@example.org", password)
        return [
            "The demo is running. All its data is simulated, and is replaced at its next start.",
            "",
            f"The form:     {season.form_url}",
            f"The admin:    {settings.PUBLIC_URL}{season.get_absolute_url()}",
            f"  E-mail:     {owner.email}",
            f"  Password:   {password}",
        ]
