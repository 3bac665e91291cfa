import base64
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import anyio
import click
import pytest
from hypothesis import given, settings

from diacritizer import Diacritizer, diacritize, strip
from diacritizer.cli import apply
from diacritizer.server import limits, schemas
from diacritizer.server.guard import Guard
from experiments.benchmarks.server import Client, many_clients
from tests.documents.support import unzipped, zipped
from tests.documents.test_archives import DOCX, EPUB
from tests.documents.test_with_model import LAYOUTS, laid_out
from tests.server.support import SENTENCE, running
from tests.support import MARKED, STORED, mixed_text

TOOL = Diacritizer()
BODY = json.dumps({"text": SENTENCE}).encode()
FILES = {
    "a.docx": zipped(DOCX),
    "a.epub": zipped(EPUB),
    "a.txt": f"\ufeff  {SENTENCE}\r\n\r\n😀 {SENTENCE}".encode(),
    "long.txt": " ".join(strip(MARKED).split() * 5).encode(),
    "a.html": f"<p>{SENTENCE} &#128512; &lt;b&gt;<b>هنا</b></p>".encode(),
    "a.json": json.dumps([f"😀 {SENTENCE}", f"{SENTENCE} \ud83d"]).encode(),
    **{f"laid-out.{format}": laid_out(SENTENCE, format).encode() for format in LAYOUTS},
}


def raw(server, method, path, body=None, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
        response = connection.getresponse()
        return response.status, response.read(), response.headers


@pytest.mark.parametrize(
    "options",
    [
        {"pausal": True},
        {"partial": True},
        {"case_endings": False},
        {"overwrite": True},
        {"words": ["مَيْلَانُو"]},
        {"format": "csv", "fields": ["b"]},
        {"wrapped": True, "pausal": True},
    ],
)
def test_each_option_does_what_it_does_in_python(post, options):
    text = f"a,b\nسافر إلى ميلانو,ذُهُبُ الولد\n{SENTENCE},كتاب"
    assert post("diacritize", {"text": text, **options}) == {
        "marked": diacritize(text, **options),
        "model": TOOL.model.checksum,
    }
    assert diacritize(text, **options) != diacritize(text)


def test_every_option_of_apply_that_is_about_the_text_is_taken():
    names = {option.name for option in apply.command.params if isinstance(option, click.Option)}
    names = {name.removeprefix("no_") for name in names} - {"output", "model", "threads", "as_json"}
    assert names == set(schemas.ConvertRequest.model_fields) - {"name"}


@settings(max_examples=30)
@given(mixed_text)
def test_any_text_is_analyzed_as_in_python(post, text):
    text = json.loads(json.dumps(text))  # JSON joins two halves of a surrogate pair
    assert post("analyze", {"text": text}) == TOOL.analyze(text).as_dict() | {"model": TOOL.model.checksum}


@pytest.mark.parametrize("name", FILES)
def test_a_file_converts_as_with_apply_and_so_do_its_passages(post, tmp_path, name):
    (path := tmp_path / name).write_bytes(content := FILES[name])
    TOOL.diacritize_file(path, path, pausal=True)
    assert post("convert", data=content, params={"name": name, "pausal": "true"}) == path.read_bytes() != content

    passages = post("passages/read", data=content, params={"name": name})["passages"]
    read = post("passages/analyze", {"passages": [{"text": "".join(parts)} for parts in passages], "pausal": True})
    marked = [passage["marked"] for passage in read["passages"]]
    written = post("passages/write", {"name": name, "content": base64.b64encode(content).decode(), "passages": marked})
    assert written == path.read_bytes()


def test_a_converted_file_keeps_its_encoding_and_names_the_model(server):
    status, body, headers = raw(server, "POST", "/api/convert?name=a.txt&encoding=cp1256", SENTENCE.encode("cp1256"))
    assert (status, body.decode("cp1256")) == (200, diacritize(SENTENCE))
    assert headers["Diacritizer-Model"] == TOOL.model.checksum


def test_a_name_is_only_a_label(post, tmp_path):
    (path := tmp_path / "a.docx").write_bytes(b"private")
    converted = post("convert", data=FILES["a.docx"], params={"name": str(path)})
    assert unzipped(converted).keys() == DOCX.keys()
    assert path.read_bytes() == b"private"


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("diacritize", {}, 422, "text: Field required"),
        ("diacritize", {"text": 3}, 422, "text: Input should be a valid string"),
        ("diacritize", [], 422, "must be a JSON object"),
        ("diacritize", b"{", 422, "not JSON"),
        ("diacritize", b"", 422, "must be a JSON object"),
        ("diacritize", b"[" * 100_000, 400, "parsing the body"),
        ("diacritize", '{"text": "باب"}'.encode("cp1256"), 400, "parsing the body"),
        ("diacritize", {"text": "", "pasual": True}, 422, "no option pasual"),
        ("diacritize", {"text": "", "model": "a.onnx"}, 422, "no option model"),
        ("diacritize", {"text": "", "words": "names.txt"}, 422, "words: Input should be a valid list"),
        ("diacritize", {"text": "", "words": ["باب"]}, 400, "line 1"),
        ("diacritize", {"text": "", "format": "pdf"}, 400, "no format 'pdf'"),
        ("analyze", {"text": "a" * (limits.LONGEST_TEXT + 1)}, 413, "1,000,000 characters"),
        ("convert", b"", 422, "name: Field required"),
        ("convert?name=a.txt&pasual=1", b"", 422, "no option pasual"),
        ("convert?name=a.pdf", b"%PDF-1.7", 400, "PDF"),
        ("convert?name=a.docx", FILES["a.docx"][:200], 400, "damaged"),
        ("convert?name=a.txt&encoding=rot13", b"", 400, "no encoding"),
        ("passages/read?name=a.txt", "باب".encode("cp1256"), 400, "cp1256"),
        ("passages/read?name=a.txt", (b"a" * 999 + b"\n") * 2001, 413, "2,000,000 characters"),
        ("passages/analyze", {"passages": [{"text": "باب", "settled": {"0": "نَارٌ"}}]}, 400, "not a reading"),
        ("passages/analyze", {"passages": [{"text": "باب", "settled": {"1": "اب"}}]}, 400, "not a reading"),
        ("passages/analyze", {"passages": [{"text": "باب", "settled": {"4": "بَاب"}}, {"text": "باب"}]}, 400, "past"),
        ("passages/write", {"name": "a.txt", "content": "YQ==", "passages": ["b"]}, 400, "more than diacritics"),
        ("passages/write", {"name": "a.txt", "content": "Y", "passages": []}, 422, "content"),
        ("stem", {"reading": "two words"}, 400, "one Arabic word"),
        ("nothing", {}, 404, "no POST /api/nothing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_is_json_with_its_cause(server, path, body, status, cause):
    answer = raw(server, "POST", f"/api/{path}", body if isinstance(body, bytes) else json.dumps(body))
    assert answer[0] == status
    assert cause in json.loads(answer[1])["error"]


def test_a_form_is_told_to_be_json(post):
    assert "Content-Type: application/json" in post("diacritize", data={"text": "باب"}, status=422)["error"]


def test_a_fault_is_json_too_and_the_server_goes_on(server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Diacritizer, "__call__", lambda *_, **__: 1 / 0)
        status, body, _ = raw(server, "POST", "/api/diacritize", BODY)
    assert status == 500 and "ZeroDivisionError" in json.loads(body)["error"]
    assert raw(server, "POST", "/api/diacritize", BODY)[0] == 200


def test_a_model_that_cannot_fix_spelling_says_so():
    with running(tool=Diacritizer(STORED / "hmm")) as server:
        status, body, _ = raw(server, "POST", "/api/diacritize", json.dumps({"text": "الى", "fix_spelling": True}))
    assert status == 400 and "not trained to fix spelling" in json.loads(body)["error"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1", "Origin": "http://[::1]:1"}, 200),
        ({"Host": "site.example"}, 403),
        ({"Host": "localhost.site.example"}, 403),
        ({"Host": "site.example", "Origin": "http://site.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_its_own_page_and_programs_may_call_it(server, headers, status):
    answer = raw(server, "POST", "/api/diacritize", BODY, **headers)
    assert answer[0] == status
    assert ("error" in json.loads(answer[1])) == (status == 403)
    assert "Access-Control-Allow-Origin" not in answer[2]


@pytest.mark.parametrize(("host", "passes"), [("192.0.2.7:8642", True), ("Desk.example", True), ("a.example", False)])
def test_on_a_network_it_answers_to_its_name_and_to_addresses(host, passes):
    reached = []

    async def note(*arguments):
        reached.append(len(arguments) == 3)  # the application, and not `send`

    scope = {"type": "http", "path": "/", "headers": [(b"host", host.encode())]}
    with ThreadPoolExecutor(1) as pool:
        pool.submit(anyio.run, Guard(note, "desk.example"), scope, None, note).result()
    assert any(reached) == passes


@pytest.mark.parametrize("path", ["/api/diacritize", "/api/convert", "/api/passages/write"])
def test_a_body_past_the_limit_is_refused_before_it_is_sent(server, path):
    status, body, _ = raw(server, "POST", path, Content_Length=str(limits.largest_body(path) + 1))
    assert status == 413 and f"{limits.largest_body(path):,} bytes" in json.loads(body)["error"]


@pytest.mark.parametrize("path", ["/api/diacritize", "/api/convert?name=a.txt"])
def test_a_chunked_body_has_the_same_limit(server, monkeypatch, path):
    monkeypatch.setattr(limits, "LARGEST_JSON", 100)
    monkeypatch.setattr(limits, "LARGEST_FILE", 100)
    status, body, _ = raw(server, "POST", path, iter([b" " * 60] * 2))
    assert status == 413 and "100 bytes" in json.loads(body)["error"]


def test_the_description_has_every_request_and_the_answers_fit_it(server, post):
    description = json.loads(raw(server, "GET", "/openapi.json")[1])
    names = ["about", "diacritize", "analyze", "convert", "stem"]
    names += [f"passages/{step}" for step in ("read", "analyze", "write")]
    assert set(description["paths"]) == {f"/api/{name}" for name in names}
    for schema, answer in [
        (schemas.About, json.loads(raw(server, "GET", "/api/about")[1])),
        (schemas.Marked, post("diacritize", {"text": SENTENCE})),
        (schemas.Analyzed, post("analyze", {"text": SENTENCE})),
        (schemas.AnalyzedPassages, post("passages/analyze", {"passages": [{"text": SENTENCE}]})),
        (schemas.Passages, post("passages/read?name=a.txt", data=SENTENCE.encode())),
        (schemas.Stem, post("stem", {"reading": "بَابٌ"})),
    ]:
        assert schema.model_validate(answer).model_dump() == answer
        assert schema.__name__ in description["components"]["schemas"]


def test_both_names_of_the_server_lead_to_one_store_of_saved_work(server):
    status, _, headers = raw(server, "GET", "/", Host=f"localhost:{server.port}")
    assert (status, headers["Location"]) == (307, server.url)


def test_many_clients_get_the_answers_of_one(server):
    assert many_clients(server.url, strip(MARKED).splitlines()[:3])["same_as_alone"]


def test_a_sentence_does_not_wait_for_large_requests(server, monkeypatch):
    begun, release, real = threading.Event(), threading.Event(), Diacritizer.__call__

    def slow_when_large(tool, text, **options):
        if text != SENTENCE:
            begun.set()
            assert release.wait(30)
        return real(tool, text, **options)

    def ask(text):
        with closing(Client(server.url)) as client:
            return client.diacritize(text)

    expected = diacritize(SENTENCE)
    monkeypatch.setattr(Diacritizer, "__call__", slow_when_large)
    with ThreadPoolExecutor(6) as pool:
        large = [pool.submit(ask, "a " * size) for size in [5000, 100_000] * 3]
        assert begun.wait(30)
        assert [ask(SENTENCE) for _ in range(5)] == [expected] * 5
        assert not any(request.done() for request in large)
        release.set()
    assert all(request.result() for request in large)
