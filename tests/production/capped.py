"""Runs commands, each in a process of its own with a cap on memory and on processor time.

As a program it reads a JSON list of command lines and prints what became of each. It imports the
product once and forks, because most of a refusal's time would otherwise go on starting Python.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import traceback

MEMORY = 1024 * 2**20
PROCESSOR_SECONDS = 20


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def run_capped(site, commands):
    done = subprocess.run(
        [sys.executable, "-P", __file__],
        input=json.dumps(commands),
        env=site.environment,
        cwd=site.home.parent,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


def _become(arguments, output):
    from crowdsurvey.cli import main

    for stream in (sys.stdout, sys.stderr):
        os.dup2(output.fileno(), stream.fileno())
    cap_memory()
    resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))
    sys.argv, status = ["crowdsurvey", *arguments], 0
    try:
        main()
    except SystemExit as stop:
        status = stop.code
    except BaseException:
        traceback.print_exc()
        status = 70
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def _outcome(arguments):
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        if not (child := os.fork()):
            _become(arguments, output)
        _, status, usage = os.wait4(child, 0)
        output.seek(0)
        return {
            "status": os.waitstatus_to_exitcode(status),
            "said": output.read(20_000),
            "megabytes": usage.ru_maxrss // 1024,
            "seconds": round(usage.ru_utime + usage.ru_stime, 2),
        }


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "crowdsurvey.settings"
    import charset_normalizer  # noqa: F401
    import django
    from django.core.management import get_commands, load_command_class

    django.setup()
    lines = json.load(sys.stdin)
    for name in {line[0] for line in lines}:
        load_command_class(get_commands()[name], name)
    json.dump([_outcome(line) for line in lines], sys.stdout)
