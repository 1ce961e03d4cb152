"""The `crowdsurvey` command."""

import atexit
import gc
import os
import shutil
import sys
import tempfile
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "crowdsurvey.settings"
    atexit.register(gc.freeze)  # Or else Python ends by searching every module for garbage.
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
    if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        print(_usage())
    elif sys.argv[1:] == ["--version"]:
        print(version("crowdsurvey"))
    else:
        execute_from_command_line(["crowdsurvey", *sys.argv[1:]])


def _usage() -> str:
    """Our own commands. Django's list would bury them among its tools for developers."""
    django.setup()
    helps = {
        name: load_command_class(app, name).help
        for name, app in get_commands().items()
        if app.startswith("crowdsurvey.")
    }
    helps["changepassword"] = "Set the password of the account with this e-mail address."
    helps["createsuperuser"] = "Make another owner, who is admin of every season."
    lines = [f"  {name:22}{text}" for name, text in sorted(helps.items())]
    return "\n".join(["Usage: crowdsurvey COMMAND [--help]", "", *lines])
