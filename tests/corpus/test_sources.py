import io
import lzma
import socket
import tarfile
import threading
import time
from email.utils import formatdate
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from diacritizer import DiacritizerError
from diacritizer.corpus.sources import Source, catalogue, fetch, read_corpus
from diacritizer.files import sha256

CONTENT = "نَصٌّ\n".encode()


class Handler(SimpleHTTPRequestHandler):
    """Meets each of the server's `mishaps` in turn, and then serves files."""

    def do_GET(self):
        if not self.server.mishaps:
            return super().do_GET()
        if mishap := self.server.mishaps.pop(0):
            status, headers = mishap
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
        return None


HANG_UP = None
CUT_SHORT = 200, {"Content-Length": "100"}
CUT_CHUNKS = 200, {"Transfer-Encoding": "chunked"}


@pytest.fixture
def mishaps():
    return []


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    return waits


@pytest.fixture
def served(tmp_path, monkeypatch, mishaps):
    """A loopback server's folder, and a source for a file in it."""
    folder = tmp_path / "served"
    folder.mkdir()
    monkeypatch.delenv("DIACRITIZER_CORPORA", raising=False)
    monkeypatch.setenv("DIACRITIZER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.mishaps = mishaps
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield (
            folder,
            lambda name: Source("books", "one.txt", f"http://127.0.0.1:{server.server_port}/{name}", sha256(CONTENT)),
        )
        server.shutdown()


def test_a_download_is_kept_and_a_spoilt_copy_replaced(served, tmp_path):
    folder, source = served
    (folder / "a.txt").write_bytes(CONTENT)
    assert fetch(source("a.txt")) == CONTENT
    assert fetch(source("gone.txt")) == CONTENT
    (tmp_path / "cache" / "books" / "one.txt").write_bytes(b"spoilt")
    assert fetch(source("a.txt")) == CONTENT


@pytest.mark.parametrize(
    ("name", "cause"), [("wrong.txt", "checksum"), ("gone.txt", "HTTP 404"), ("wrong.tar.gz", "Cannot download")]
)
def test_a_bad_download_leaves_nothing_and_says_what_to_do(served, tmp_path, name, cause):
    folder, source = served
    for wrong in ("wrong.txt", "wrong.tar.gz"):
        (folder / wrong).write_bytes(CONTENT[:3])
    with pytest.raises(DiacritizerError, match=f"{cause}.*make demo"):
        fetch(source(name))
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    ("met", "waited"),
    [
        ([(429, {"Retry-After": "90"})], [90]),
        ([(503, {"Retry-After": "soon"}), (429, {"Retry-After": "0"})], [1, 2]),
        ([(500, {}), (502, {}), (504, {}), HANG_UP, CUT_SHORT, CUT_CHUNKS], [1, 2, 4, 8, 16, 32]),
    ],
)
def test_a_passing_failure_is_retried(served, mishaps, waits, met, waited):
    folder, source = served
    (folder / "a.txt").write_bytes(CONTENT)
    mishaps += met
    assert fetch(source("a.txt")) == CONTENT
    assert waits == waited


def test_retry_after_may_be_a_date(served, mishaps, waits):
    folder, source = served
    (folder / "a.txt").write_bytes(CONTENT)
    mishaps.append((503, {"Retry-After": formatdate(time.time() + 100, usegmt=True)}))
    assert fetch(source("a.txt")) == CONTENT
    assert waits == [pytest.approx(100, abs=10)]


@pytest.mark.parametrize(
    ("mishap", "retries", "cause"),
    [
        ((429, {}), 7, "HTTP 429"),
        (CUT_SHORT, 7, "connection"),
        ((403, {}), 0, "HTTP 403"),
        ((429, {"Retry-After": "3600"}), 0, "wait 60 minutes"),
    ],
)
def test_retries_are_bounded(served, mishaps, waits, tmp_path, mishap, retries, cause):
    mishaps += [mishap] * 20
    with pytest.raises(DiacritizerError, match=cause):
        fetch(served[1]("a.txt"))
    assert (len(waits), len(mishaps)) == (retries, 19 - retries) and not (tmp_path / "cache").exists()


def test_a_host_that_cannot_be_reached_is_soon_given_up(served, waits):
    with socket.socket() as not_listening, pytest.raises(DiacritizerError, match="cannot be reached"):
        not_listening.bind(("127.0.0.1", 0))
        fetch(Source("books", "one.txt", f"http://127.0.0.1:{not_listening.getsockname()[1]}/a", ""))
    assert waits == [1, 2]


def test_wikipedias_articles_are_joined_in_name_order(served):
    folder, source = served
    with tarfile.open(folder / "wiki.tar.gz", "w:gz") as archive:
        for name, content in (
            ("ar/doc_2.txt", CONTENT[4:]),
            ("arz/doc_1.txt", b"other"),
            ("ar/doc_1.txt", CONTENT[:4]),
        ):
            member = tarfile.TarInfo(f"top/ar-arz/20170120/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    assert fetch(source("wiki.tar.gz")) == CONTENT


def test_a_mirror_is_checked_too(tmp_path, monkeypatch):
    monkeypatch.setenv("DIACRITIZER_CORPORA", str(tmp_path))
    source, copy = Source("books", "one.txt", "", sha256(CONTENT)), tmp_path / "books" / "one.txt.xz"
    with pytest.raises(DiacritizerError, match="Cannot read"):
        fetch(source)
    copy.parent.mkdir()
    copy.write_bytes(lzma.compress(b"other"))
    with pytest.raises(DiacritizerError, match="checksum"):
        fetch(source)
    copy.write_bytes(lzma.compress(CONTENT))
    assert fetch(source) == CONTENT


def test_the_catalogue_and_the_demo_text():
    assert len(catalogue()["tashkeela-books"]) == 34
    assert len(" ".join(read_corpus("arrand")).split()) > 50_000
    with pytest.raises(DiacritizerError, match="Choose from"):
        read_corpus("tashkeela")
