"""The `crowdsurvey` command."""

import atexit
import os
import shutil
import sys
import tempfile

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "crowdsurvey.settings"
    if sys.argv[1:2] == ["demo"]:
        # Settings load before any command runs, and they keep the demo's data apart.
        os.environ["CROWDSURVEY_DEMO"] = "1"
    elif sys.argv[1:2] == ["verify"]:
        # It needs no installation, and must not touch one.
        os.environ["CROWDSURVEY_HOME"] = scratch = tempfile.mkdtemp(prefix="crowdsurvey-verify-")
        os.environ.pop("DATABASE_URL", None)
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    try:
        import crowdsurvey.settings  # noqa: F401
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Cannot start: {error}")
    execute_from_command_line(["crowdsurvey", *sys.argv[1:]])
