import pytest
import requests

from tests.server.support import running


@pytest.fixture(scope="module")
def server():
    with running() as started:
        yield started


@pytest.fixture(scope="module")
def post(server):
    """Posts to a path under /api, checks the status, and gives the JSON or else the bytes."""
    with requests.Session() as session:
        session.trust_env = False

        def send(path, body=None, status=200, **request):
            response = session.post(f"{server.url}api/{path}", json=body, **request)
            assert response.status_code == status, response.text
            return response.json() if response.headers["Content-Type"] == "application/json" else response.content

        yield send
