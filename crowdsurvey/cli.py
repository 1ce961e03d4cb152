"""The `crowdsurvey` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "crowdsurvey.settings"
    if sys.argv[1:2] == ["demo"]:
        # Settings load before any command runs, and they keep the demo's data apart.
        os.environ["CROWDSURVEY_DEMO"] = "1"
    try:
        import crowdsurvey.settings  # noqa: F401
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Cannot start: {error}")
    execute_from_command_line(["crowdsurvey", *sys.argv[1:]])
