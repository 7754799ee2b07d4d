"""Daemons for the tests. Every reply that a test gets is checked against the API's description."""
import contextlib
import itertools
import json
import re

import jsonschema
import pytest

import program
from daemon import Daemon, slow_job

DESCRIPTION = json.loads((program.ROOT / "schema/openapi.json").read_text())
RESOLVER = jsonschema.RefResolver("", DESCRIPTION)
COLLECTIONS = "|".join(DESCRIPTION["components"]["schemas"]["Collection"]["enum"])


def check_reply(method, path, reply):
    pattern = re.sub(f"^/({COLLECTIONS})\\b", "/{collection}", path)
    pattern = re.sub(r"/\d+", "/{id}", re.sub("/tables/.*", "/tables/{name}", pattern))
    responses = DESCRIPTION["paths"][pattern][method.lower()]["responses"]
    if reply.status < 400:
        content = responses[str(reply.status)].get("content", {})
    else:
        content = RESOLVER.resolve(responses["default"]["$ref"])[1]["content"]
        assert reply.json()["status"] == reply.status
    media_type = reply.headers.get_content_type()
    if media_type.endswith("json"):
        schema = content[media_type]["schema"]
        jsonschema.Draft202012Validator(schema, resolver=RESOLVER).validate(reply.json())
    else:
        assert media_type in content or "*/*" in content or reply.body == b""


@pytest.fixture
def serve(tmp_path):
    """serve(**settings) starts a daemon, which must be able to stop cleanly after the test."""
    numbers = itertools.count()
    with contextlib.ExitStack() as stack:

        def start(**settings):
            folder = tmp_path / f"daemon{next(numbers)}"
            folder.mkdir()
            daemon = Daemon(folder, **settings)
            daemon.on_reply = check_reply
            return stack.enter_context(daemon)

        yield start


@pytest.fixture
def daemon(serve):
    return serve(workers=1)


@pytest.fixture
def api(daemon):
    return daemon.api


@pytest.fixture
def files(tiny):
    """The tiny organism's expression and network."""
    return tiny.write()


@pytest.fixture
def endless(tmp_path):
    return slow_job(tmp_path)
