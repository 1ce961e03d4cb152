import ipaddress
import os
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import connection

from crowdsurvey import commands, home
from crowdsurvey.accounts import first_owner
from crowdsurvey.operations.processes import PARTS, check_address, supervise
from crowdsurvey.seasons.models import Season


def address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    return ipaddress.ip_address("127.0.0.1" if text == "localhost" else text)


class Command(commands.Command):
    help = "Run the web server, the Celery worker and beat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", type=address, default="127.0.0.1", help="an IP address")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--only", choices=PARTS, help="run one part, for separate hosts")

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            with home.in_use(settings.HOME):
                return super().execute(*args, **options)
        except home.Busy:
            raise CommandError("A backup is being restored. Start again when it is done.") from None

    def handle(self, *args: Any, host: Any, port: int, only: str | None, **options: Any) -> None:
        parts = [only] if only else PARTS
        if "web" in parts:
            check_address(str(host), port)
        if not settings.CONFIGURED_URL:
            name = (
                "127.0.0.1" if host.is_unspecified else f"[{host}]" if host.version == 6 else host
            )
            settings.PUBLIC_URL = os.environ["CROWDSURVEY_LOCAL_URL"] = f"http://{name}:{port}"
        lines = self.prepare() if "web" in parts else [f"The {only} process is running."]
        if host.is_unspecified and not settings.CONFIGURED_URL:
            lines.append("To be reached from other machines, set CROWDSURVEY_URL to its address.")
        connection.close()

        def greet() -> None:
            self.stdout.write("\n".join(["", *lines, "", "Press Ctrl+C to stop."]))
            self.stdout.flush()

        supervise(parts, str(host), port, greet)

    def prepare(self) -> list[str]:
        """Do what must precede serving, and return the lines to greet the operator with."""
        lines = [f"crowdsurvey is at {settings.PUBLIC_URL}/", f"Its files are in {settings.HOME}"]
        lines += [f"The form of {season}: {season.form_url}" for season in Season.objects.all()[:5]]
        if first_owner.is_needed():
            lines += ["", "Create the admin's account with this one-time link:", first_owner.link()]
        return lines
