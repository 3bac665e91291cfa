import json
import signal
import subprocess
import sys
import threading
import time
import webbrowser
from contextlib import closing

import pytest

from diacritizer import DiacritizerError, diacritize
from diacritizer.cli import serve
from diacritizer.server.listening import Server
from experiments.benchmarks.browser import served
from experiments.benchmarks.server import Client
from tests.server.support import SENTENCE
from tests.support import ROOT


@pytest.fixture(params=[signal.default_int_handler, signal.SIG_IGN], ids=["foreground", "background"])
def interrupts(request):
    """A script's background job inherits a SIGINT that is ignored."""
    usual = signal.signal(signal.SIGINT, request.param)
    yield
    signal.signal(signal.SIGINT, usual)


def test_it_answers_logs_no_text_and_stops_at_once_in_the_middle_of_a_job(interrupts):
    with served() as (url, process), closing(Client(url)) as client:
        assert url.startswith("http://127.0.0.1:")
        assert client.diacritize(SENTENCE) == diacritize(SENTENCE)
        with pytest.raises(DiacritizerError, match="422"):
            client.post("/api/diacritize", json.dumps({"text": [SENTENCE]}).encode())
        client.request("POST", "/api/convert?name=a.txt", f"{SENTENCE}\n".encode() * 1_000_000)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 0
        assert process.stderr.read() == ""


def test_the_browser_is_opened_unless_it_is_declined(monkeypatch):
    addresses, opened = [], threading.Event()
    monkeypatch.setattr(webbrowser, "open", lambda address: (addresses.append(address), opened.set()))
    monkeypatch.setattr(Server, "run", lambda server: addresses.append(server.url))
    serve.command.main(["--port", "0", "--no-browser"], standalone_mode=False)
    serve.command.main(["--port", "0"], standalone_mode=False)
    assert opened.wait(10)
    assert len(addresses) == 3 and addresses[1] == addresses[2]


def test_a_port_in_use_is_refused_and_no_other_is_taken(server):
    with pytest.raises(DiacritizerError, match=f"in use.*{server.url}"):
        serve.command.main(["--port", str(server.port), "--no-browser"], standalone_mode=False)


def test_apply_and_the_list_of_commands_load_nothing_of_the_server():
    program = """import sys
from diacritizer.cli.main import commands
for arguments in ["--help"], ["apply"]:
    commands.main(arguments, standalone_mode=False)
assert not {"anyio", "fastapi", "pydantic", "starlette", "uvicorn", "diacritizer.server"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", program], input=SENTENCE.encode(), cwd=ROOT, capture_output=True, check=True)
