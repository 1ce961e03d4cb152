"""Simulated participants who keep coming, whatever becomes of the servers."""

import asyncio
import random
import time
from concurrent.futures import ThreadPoolExecutor

from tests.installation import eventually
from tests.participants import Participant


class Crowd:
    """Leaving the `with` block lets everybody finish, so that each answer has had its reply."""

    def __init__(self, urls, at_once, pause):
        self.replies, self.troubles, self.waits = [], [], []
        self._urls, self._at_once, self._pause = urls, at_once, pause
        self._coming, self._abandoned = True, False

    def __enter__(self):
        self._thread = ThreadPoolExecutor(1)
        self._running = self._thread.submit(asyncio.run, self._run())
        return self

    def __exit__(self, failure, *_):
        self._coming = False
        try:
            if not failure:
                self._running.result(120)
        finally:
            self._abandoned = True
            self._thread.shutdown()

    async def _run(self):
        everyone = asyncio.gather(*(self._keep_coming() for _ in range(self._at_once)))
        while not self._abandoned:
            if (await asyncio.wait([everyone], timeout=0.1))[0]:
                everyone.result()
                return
        everyone.cancel()
        await asyncio.gather(everyone, return_exceptions=True)

    async def _keep_coming(self):
        await asyncio.sleep(random.uniform(0, 6 * self._pause))  # Or all would keep in step.
        while self._coming:
            notes = {"replies": self.replies, "troubles": self.troubles, "waits": self.waits}
            await Participant(random.choice(self._urls), True, self._pause, **notes).fill()

    def until(self, check):
        def look():
            if self._running.done():
                self._running.result()
            return check()

        return eventually(look, every=0.05)

    def is_served(self):
        """Wait for an answer that is sent from now on to be saved."""
        now, seen = time.time(), len(self.replies)
        return self.until(lambda: any(r.saved and r.sent_at > now for r in self.replies[seen:]))

    def is_asked_to_wait(self):
        """Wait for somebody to get the page that keeps what they sent."""
        seen = len(self.troubles)
        self.until(lambda: any("Send it again" in page for *_, page in self.troubles[seen:]))
