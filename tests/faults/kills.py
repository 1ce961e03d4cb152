"""Killing each part of an installation with SIGKILL, while people answer and weeks close."""

import random
import time
from dataclasses import dataclass, field

from tests.faults.services import children, family, is_alive, kill
from tests.faults.study import new_study
from tests.installation import eventually

PRODUCTION = ["web server", "worker", "beat", "Redis", "PostgreSQL"]
EMBEDDED = ["web server", "web process", "worker", "beat", "serve"]
_COMMANDS = {
    "web server": "granian",
    "web process": "granian",
    "worker": "\0worker",
    "beat": "\0beat",
}


@dataclass
class Outcome:
    saved: int = 0
    refused: int = 0
    retries: int = 0
    form_back: list = field(default_factory=list)
    """For each kill, the seconds until an answer was saved again."""
    caught_up: list = field(default_factory=list)
    """For each round, the seconds until its week was forecast and sealed."""


def survive(home, rounds, *, production, at_once=12, longest_outage=0):
    """In each round a week closes and the named victims die. Raises if a promise is broken."""
    outcome = Outcome()
    with new_study(home, production=production, weeks=len(rounds) + 1, panel=10) as study:
        study.serve()
        with study.crowd(at_once, pause=0.1) as crowd:
            crowd.is_served()
            for number, victims in enumerate(rounds):
                closing = study.close_next_week(2)
                # By turns, the kills fall about the closing, and while the worker counts the week.
                if while_counting := number % 2:
                    study.is_closed_by_the_sweep()
                    study.enter_results()
                time.sleep(random.uniform(0, 0.5 if while_counting else 2))
                for victim in victims:
                    back = _strike(study, crowd, victim, random.uniform(0, longest_outage))
                    crowd.is_served()
                    outcome.form_back.append(time.time() - back)
                if not while_counting:
                    study.is_closed_by_the_sweep()
                    study.enter_results()
                study.catches_up()
                outcome.caught_up.append(time.time() - max(back, closing))
        study.check_answers(crowd)
        study.check_forecasts_and_seals(crowd)
        study.check_leaderboard()
        # A mail is never repeated, so the one in a dying worker's hands may be lost.
        study.check_mail(may_lose=min(len(outcome.form_back), study.panel // 2))
    outcome.saved = sum(reply.saved for reply in crowd.replies)
    outcome.refused, outcome.retries = len(crowd.replies) - outcome.saved, len(crowd.troubles)
    return outcome


def _strike(study, crowd, victim, outage):
    """Kill it, and return the instant from which recovering is up to the product."""
    if service := study.services.get(victim):
        service.kill()
        if victim == "Redis":
            crowd.is_served()
        else:
            crowd.is_asked_to_wait()
        time.sleep(outage)
        service.start()
        return time.time()
    [(port, supervisor)] = study.supervisors.items()
    pid = supervisor.pid
    if victim != "serve":
        [pid] = eventually(lambda: children(supervisor.pid, _COMMANDS[victim]))
    if victim == "web process":
        pid = eventually(lambda: children(pid, "spawn_main"))[0]
    dependants, killed_at = family(pid), time.time()
    kill(pid)
    try:
        eventually(lambda: not any(map(is_alive, dependants)), seconds=20, every=0.05)
    except AssertionError:
        kill(*filter(is_alive, dependants))
        raise AssertionError(f"killing {victim} left orphans") from None
    if victim == "serve":
        study.serve(port=port)
    return killed_at
