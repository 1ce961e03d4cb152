"""Every address of the product, read from its URL configuration, and what each answers."""

import io
import re
import zipfile
from copy import deepcopy
from dataclasses import dataclass
from itertools import product

from django.db import connection, transaction
from django.urls import get_resolver

from crowdsurvey.api import routes as api_routes
from crowdsurvey.api.urls import api
from crowdsurvey.survey.identity import COOKIE
from crowdsurvey.survey.models import Participant

_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
_CSRF = re.compile(rb'(csrfmiddlewaretoken" value=")\w+')
_KEPT = re.compile(rb"(?<=answer:)p[0-9a-f]{15}")
_WRITE = re.compile(r'\s*(?:INSERT INTO|UPDATE|DELETE FROM)\s+"?(\w+)', re.IGNORECASE)
_BOOKKEEPING = {"accounts_attempts", "django_session"}


@dataclass(frozen=True)
class Route:
    path: str
    name: str | None
    view: type | None
    """An API view's class."""

    @property
    def methods(self):
        if self.view:
            return [method.lower() for method in self.view().allowed_methods if method != "HEAD"]
        return ["get", "post"]

    @property
    def names_a_thing(self):
        return bool(re.search(r"<int:|^/s/.*<token>", self.path))

    @property
    def is_costly(self):
        """It fits or draws for seconds, so of the members only the researcher asks for it."""
        return self.name in ("report", "figure") or self.path.endswith("/calibration/")

    def urls(self, study, slug=None):
        """With real things behind the ids. A kind of id that `study` lacks is a KeyError."""
        values = []
        for parameter in _PARAMETER.finditer(self.path):
            name, before = (
                parameter[1],
                re.findall(r"/([\w-]+)(?=/)", self.path[: parameter.start()]),
            )
            known = study.things[name if name in study.things else before[-1]]
            values.append([slug] if slug and name == "slug" else known)
        return [_PARAMETER.sub("{}", self.path).format(*each) for each in product(*values)]

    def readings(self, study):
        """The addresses to read: bare, and asking for the open game in each way there is."""
        week = f"week={study.weeks[1].pk}"
        queries = {
            "ballots": [week, f"{week}&show=flagged"],
            "bonuses": [f"{week}&amount=1", f"{week}&budget=9&download"],
            "form": [f"change={study.open_game.pk}"],
        }.get(self.name, [])
        if self.view:
            taken = self.view.query_class().fields
            queries = [f"{key}={value}" for key, value in study.queries().items() if key in taken]
        # The report draws every figure, so one of them is enough here.
        urls = self.urls(study)[-2:-1] if self.name == "figure_chart" else self.urls(study)
        return [f"{url}?{query}".rstrip("?") for url in urls for query in ["", *queries]]


def routes(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        path = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, path)
        elif pattern.callback is api:
            yield from routes(api_routes.urlpatterns)
        else:
            yield Route(path, pattern.name, getattr(pattern.callback, "cls", None))


@dataclass(frozen=True)
class Reply:
    status: int
    location: str
    content: bytes
    written: frozenset
    """The tables."""
    signs_in: bool


def _unless_new(pseudonym):
    """The form makes one up for each visitor who has none."""
    return pseudonym[0] * Participant.objects.filter(pseudonym=pseudonym[0].decode()).exists()


def ask(client, method, url, **body):
    """The reply, with the database and the client's cookies left as they were."""
    written, cookies = set(), deepcopy(client.cookies)

    def note(execute, sql, values, many, context):
        result = execute(sql, values, many, context)
        if (write := _WRITE.match(sql)) and 'SET "last_used_at"' not in sql:
            # SQLite counts the rows of a statement that returns some only once they are fetched.
            written.update([write[1]] if context["cursor"].rowcount or "RETURNING" in sql else [])
        return result

    if url.startswith("/api/v1/") and method != "get":
        body = {"data": body, "content_type": "application/json"}
    with transaction.atomic(), connection.execute_wrapper(note):
        response = getattr(client, method)(url, **body)
        content = response.getvalue()
        transaction.set_rollback(True)
    client.cookies = cookies
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(map(archive.read, archive.namelist()))
    location = response.get("Location", "")
    assert "Content-Security-Policy" in response, url
    signs_in = response.status_code == 302 and COOKIE in response.cookies
    content = _KEPT.sub(_unless_new, _CSRF.sub(rb"\1", content))
    return Reply(
        response.status_code, location, content, frozenset(written - _BOOKKEEPING), signs_in
    )
