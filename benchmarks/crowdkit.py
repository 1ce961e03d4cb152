"""crowd-kit's side of the library benchmarks. Its own Python runs this file on saved answers."""

import json
import subprocess
import sys
import timeit

import numpy as np

ITERATIONS = 10


def best_time(work, repeats=5):
    return min(timeit.repeat(work, number=1, repeat=repeats))


def labelled(answers, labels):
    """The games and picks as "integer" or "text" labels, or as pandas' "category"."""
    import pandas as pd

    game, pick = answers["game"], answers["pick"]
    if labels != "integer":
        game = np.array([f"game {number:06}" for number in range(game.max() + 1)], object)[game]
        pick = np.array(["home", "away"], object)[pick]
    kind = "category" if labels == "category" else None
    return pd.Series(game, dtype=kind), pd.Series(pick, dtype=kind)


def run(setup, method, answers, labels="integer"):
    """crowd-kit's seconds and picks, or None for both if it is not installed."""
    if not setup.crowdkit:
        return None, None
    saved = setup.scratch / "answers.npz"
    np.savez(saved, **answers)
    command = [setup.crowdkit / "bin/python", "-P", __file__, method, saved, labels]
    return json.loads(subprocess.check_output(command))


def as_peer(method, saved, labels):
    import pandas as pd
    from crowdkit.aggregation import DawidSkene, MajorityVote

    answers = dict(np.load(saved))
    game, pick = labelled(answers, labels)
    frame = pd.DataFrame({"worker": answers["person"], "task": game, "label": pick})
    # With any tolerance it would stop early.
    model = MajorityVote() if method == "majority" else DawidSkene(ITERATIONS, tol=-np.inf)
    seconds = best_time(lambda: model.fit(frame), 3)
    assert method == "majority" or len(model.loss_history_) == ITERATIONS
    print(json.dumps([seconds, model.labels_.sort_index().tolist()]))


if __name__ == "__main__":
    as_peer(*sys.argv[1:])
