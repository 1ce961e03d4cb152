"""Run the benchmarks, print each ratio beside its goal, and write them all as JSON."""

import argparse
import json
import os
import platform
import sys
import tempfile
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path

from benchmarks.figures import Figure, Missing, Setup

SPEED = ["forms", "first_page", "crowd_methods", "dawid_skene", "calibration", "extract"]
SPEED += ["bulk", "closing", "pages"]
ON_REQUEST = ["commands", "kills"]


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {SPEED} (the default) and {ON_REQUEST}")
    parser.add_argument("--otree", type=Path, help="a virtual environment with otree and aiohttp")
    parser.add_argument("--crowdkit", type=Path, help="a virtual environment with crowd-kit")
    parser.add_argument("--postgres", metavar="URL", help="a server that allows scratch databases")
    parser.add_argument("--scale", type=float, default=1.0, help="a fraction of the full sizes")
    parser.add_argument("--json", type=Path, default=Path("benchmarks.json"))
    chosen = parser.parse_args()
    if unknown := set(chosen.names) - {*SPEED, *ON_REQUEST}:
        parser.error(f"no benchmark is called {', '.join(sorted(unknown))}")
    return chosen


def describe(figure: Figure) -> str:
    line = f"{figure.work}: {figure.ours:,.4g} {figure.unit}"
    if figure.against and figure.theirs is None:
        return f"{line}; {figure.against} is missing"
    if figure.against:
        line += f"; {figure.against} {figure.theirs:,.4g} {figure.unit}; ratio {figure.ratio:.2f}"
    if figure.met is not None:
        goal = f"at least {figure.at_least:g}" if figure.at_least else f"at most {figure.at_most:g}"
        line += f" (goal {goal}: {'met' if figure.met else 'MISSED'})"
    return line


def main() -> None:
    chosen = options()
    figures, missing = [], []
    report = {
        "at": datetime.now(UTC).isoformat(timespec="seconds"),
        "machine": f"{platform.platform()}, {os.cpu_count()} cores",
        "python": platform.python_version(),
        "scale": chosen.scale,
        "figures": figures,
        "missing": missing,
    }
    with tempfile.TemporaryDirectory() as scratch:
        peers = [path and path.resolve() for path in (chosen.otree, chosen.crowdkit)]
        setup = Setup(Path(scratch), chosen.scale, chosen.postgres, *peers)
        for name in chosen.names or SPEED:
            print(f"\n{name}", flush=True)
            try:
                for figure in import_module(f"benchmarks.{name}").measure(setup):
                    print(f"  {describe(figure)}", flush=True)
                    judged = {"ratio": figure.ratio, "met": figure.met}
                    figures.append({"benchmark": name, **asdict(figure), **judged})
            except Missing as absent:
                print(f"  Missing {absent}.", flush=True)
                missing.append({"benchmark": name, "what": str(absent)})
            chosen.json.write_text(json.dumps(report, indent=1) + "\n")
    print(f"\nWritten to {chosen.json}.", file=sys.stderr)


if __name__ == "__main__":
    main()
