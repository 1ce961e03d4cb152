"""The schema, checked against the real application with generated requests."""

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode, checks

from crowdsurvey.api import schema, tokens
from tests.api.calling import endpoints, half_played, real_id, staff


def test_the_schema_is_valid_complete_and_made_without_warnings():
    schema.document.cache_clear()
    GENERATOR_STATS.reset()
    document = schema.document()
    validate_schema(document)
    assert not GENERATOR_STATS
    assert sum(map(len, document["paths"].values())) == len(list(endpoints())) - 1


@pytest.mark.parametrize("role", ["admin", "researcher", "participant", "nobody"])
def test_every_reply_is_as_the_schema_says(transactional_db, role):
    season = half_played()
    secret = None
    if role == "participant":
        secret = tokens.issue(season.participants.first(), "test")
    elif role != "nobody":
        secret = staff(season, role).secret
    api = schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application())
    promises = [
        checks.not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    # In process, schemathesis does not undo gzip.
    headers = {"Authorization": f"Bearer {secret}" if secret else "", "Accept-Encoding": "identity"}
    statuses = set()

    def exercise(operation, mode):
        real = {"slug": "cup", "id": real_id(season, operation.path)}
        own = ("/studies/" in operation.path) == (role in ("participant", "nobody"))
        examples = 5 if own and (operation.query or operation.body) else 1

        @seed(1)
        @settings(
            max_examples=examples,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode))
        def run(case):
            # Random ids would only ever meet a 404.
            case.path_parameters = {name: real[name] for name in case.path_parameters or ()}
            response = case.call(headers=headers)
            case.validate_response(response, checks=promises)
            statuses.add(response.status_code)

        run()

    for result in api.get_all_operations():
        operation = result.ok()
        exercise(operation, GenerationMode.POSITIVE)
        if operation.body and role in ("admin", "participant"):
            exercise(operation, GenerationMode.NEGATIVE)
    assert {200, 400} <= statuses
