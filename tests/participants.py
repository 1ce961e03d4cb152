"""Simulated people who fill in the real form over HTTP, sending what a browser would.

`await fill(url)` is one whole form on a healthy server. A `Participant` that is `patient` also
tries again, as the form's script does, and remembers what the server said of each answer.
"""

import asyncio
import random
import re
import time
from dataclasses import dataclass, field

import aiohttp

_HIDDEN = re.compile(r'type="hidden" name="([^"]+)" value="([^"]*)"')
_OWNER = re.compile(r'data-keep="answer:(\w+):')


@dataclass(frozen=True)
class Reply:
    """To one answer. The instants are `time.time()`, and `sent_at` is that of the first try."""

    pseudonym: str
    fixture: int
    values: dict
    saved: bool
    sent_at: float
    replied_at: float


@dataclass
class Participant:
    """One person, with a connection and cookies of their own."""

    url: str
    patient: bool = False
    pause: float = 0
    """Seconds of thought before each step."""
    waits: list = field(default_factory=list)
    """Seconds, for each step that was sent."""
    replies: list = field(default_factory=list)
    troubles: list = field(default_factory=list)
    """The instant, status and page of each failed try. With no reply at all, the status is 0."""

    async def fill(self):
        """Answer until nothing more is asked, and return the last page."""
        jar, patience = aiohttp.CookieJar(unsafe=True), aiohttp.ClientTimeout(120)
        async with aiohttp.ClientSession(cookie_jar=jar, timeout=patience) as http:
            _, page = await self._request(http, "GET")
            while step := (hidden := dict(_HIDDEN.findall(page))).get("step"):
                if self.pause:
                    await asyncio.sleep(self.pause)
                values, sent_at = _choose(step), time.time()
                status, following = await self._request(http, "POST", hidden | values)
                self.waits.append(time.time() - sent_at)
                if step == "game":
                    answer = _OWNER.search(page)[1], int(hidden["fixture"]), values
                    self.replies.append(Reply(*answer, status == 200, sent_at, time.time()))
                page = following
        return page

    async def _request(self, http, method, data=None):
        while True:
            try:
                async with http.request(method, self.url, data=data) as reply:
                    status, page = reply.status, await reply.text()
            except aiohttp.ClientError as error:
                status, page = 0, repr(error)
            if status in (200, 409):  # The second is a refusal, such as after closing.
                return status, page
            assert self.patient, f"{status}: {page}"
            assert not 0 < status < 500, f"{status}: {page}"
            self.troubles.append((time.time(), status, page))
            await asyncio.sleep(0.3)


def _choose(step):
    if step == "game":
        return {
            "pick": random.choice([0, 2]),
            "confidence": random.randint(1, 5),
            "agreement": random.randint(0, 100),
        }
    return {} if step == "consent" else {"knowledge": random.randint(1, 5)}


async def fill(url, games=16):
    """One whole form, all of which must be saved. Returns the seconds that each step took."""
    person = Participant(url)
    assert f"{games} of {games} games are saved" in await person.fill()
    return person.waits
