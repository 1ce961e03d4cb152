"""`extract` on many distinct posts, beside just reading them and splitting them into words.

    python -m benchmarks.extract_speed SHARED [--posts N] [--league nfl|epl|wc] [--jsonl]

SHARED is the folder of reference data. Its real posts are repeated until there are enough, and each
copy gets a word of its own, so that no cache of texts can help. Both sides are timed as whole
processes, from starting Python. The command uses every core, so its processor time is given too.
"""

import argparse
import csv
import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

LEAGUES = {
    "nfl": ("nfl2016", ["formats/nflverse_games.csv", "--year", "2016"]),
    "epl": ("epl2017", ["posts/epl2017_fixtures.csv"]),
    "wc": ("wc2022", ["posts/wc2022_fixtures.csv"]),
}
BASELINE = r"""
import csv, json, re, sys
words = re.compile(r"\w+").findall
with open(sys.argv[1], encoding="utf-8", newline="") as file:
    if sys.argv[1].endswith(".csv"):
        for row in csv.reader(file):
            words(row[3])
    else:
        for line in file:
            words(json.loads(line)["text"])
"""
LETTERS = str.maketrans("0123456789", "bcdfghjklm")


def write_posts(source: Path, target: Path, count: int) -> None:
    with gzip.open(source, "rt", encoding="utf-8", newline="") as file:
        real = list(csv.DictReader(file))
    posts = (
        post | {"id": f"p{number}", "text": f"{post['text']} zq{str(number).translate(LETTERS)}"}
        for number, post in enumerate(islice(cycle(real), count))
    )
    with target.open("w", encoding="utf-8", newline="") as file:
        if target.suffix == ".csv":
            writer = csv.DictWriter(file, ["id", "author", "created_at", "text"])
            writer.writeheader()
            writer.writerows(posts)
        else:
            file.writelines(json.dumps(post) + "\n" for post in posts)


def timed(arguments: list[str], output: Path) -> tuple[float, float]:
    """Seconds on the clock, and on all processors together."""
    before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    with output.open("wb") as file:
        subprocess.run([sys.executable, *arguments], stdout=file, check=True)
    wall = time.perf_counter() - start
    return wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--posts", type=int, default=500_000)
    parser.add_argument("--league", choices=LEAGUES, default="nfl")
    parser.add_argument("--jsonl", action="store_true")
    options = parser.parse_args()
    data, (name, (fixtures, *extra)) = options.shared / "data", LEAGUES[options.league]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CROWDSURVEY_HOME"] = f"{scratch}/home"
        os.environ.pop("DATABASE_URL", None)
        posts = Path(scratch, "posts.jsonl" if options.jsonl else "posts.csv")
        output = Path(scratch, "output")
        write_posts(data / f"posts/{name}_posts.csv.gz", posts, options.posts)
        timed(["-m", "crowdsurvey", "import_fixtures", "s", str(data / fixtures), *extra], output)
        baseline = timed(["-c", BASELINE, str(posts)], output)
        extract = timed(["-m", "crowdsurvey", "extract", "s", str(posts)], output)
        with output.open("rb") as file:
            found = [len(json.loads(line)["predictions"]) for line in file]
    if len(found) != options.posts:
        sys.exit(f"extract printed {len(found):,} lines for {options.posts:,} posts.")
    print(f"{len(found):,} posts, {sum(found):,} predictions, {os.cpu_count()} cores")
    print(f"{'':16}{'clock':>9}{'processor':>11}")
    print(f"{'read and split':16}{baseline[0]:8.2f}s{baseline[1]:10.2f}s")
    print(f"{'extract':16}{extract[0]:8.2f}s{extract[1]:10.2f}s")
    print(f"{'ratio':16}{extract[0] / baseline[0]:8.2f}x{extract[1] / baseline[1]:10.2f}x")


if __name__ == "__main__":
    main()
