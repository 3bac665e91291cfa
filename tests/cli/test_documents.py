import json
import textwrap

import pytest
from click.testing import CliRunner

from diacritizer import DiacritizerError, diacritize
from diacritizer.cli import apply, score, strip
from diacritizer.documents.passages import read_passages
from tests.documents.support import unzipped, zipped
from tests.documents.test_archives import DOCX, SENTENCE
from tests.documents.test_plain import PARAGRAPH
from tests.support import output_of


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.docx").write_bytes(zipped(DOCX))


def call(module, *arguments):
    result = CliRunner().invoke(module.command, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_apply_strip_and_score_take_a_word_document(tmp_path):
    call(apply, "a.docx", "-o", "marked.docx")
    call(strip, "marked.docx", "-o", "bare.docx")
    assert read_passages((tmp_path / "marked.docx").read_bytes(), "a.docx")[0] == diacritize(SENTENCE)
    assert unzipped((tmp_path / "bare.docx").read_bytes()) == unzipped(zipped(DOCX))
    assert json.loads(call(score, "marked.docx", "marked.docx", "--json"))["der"] == 0
    assert json.loads(call(score, "marked.docx", "bare.docx", "--json"))["der"] > 50


def test_a_file_is_unwrapped_and_a_pipe_is_not_unless_told(tmp_path):
    wrapped = textwrap.fill(PARAGRAPH, 42)
    (tmp_path / "a.txt").write_text(wrapped, "utf-8")
    joined, apart = diacritize(wrapped, pausal=True), diacritize(wrapped, pausal=True, wrapped=False)
    assert call(apply, "a.txt", "--pausal") == output_of("apply", "--pausal", "--wrapped", stdin=wrapped) == joined
    assert call(apply, "a.txt", "--pausal", "--lines") == output_of("apply", "--pausal", stdin=wrapped) == apart


@pytest.mark.parametrize(
    ("name", "source"), [("a.txt", textwrap.fill(PARAGRAPH, 42)), ("a.xml", "<p>ذهب<note>نعم</note>\nالولد</p>")]
)
def test_json_points_into_the_lines_of_the_source(tmp_path, name, source):
    (tmp_path / name).write_text(source, "utf-8")
    records = [json.loads(line) for line in call(apply, name, "--json").splitlines()]
    assert [record["text"] for record in records] == source.splitlines(keepends=True)
    assert "".join(record["marked"] for record in records) == call(apply, name)
    for record in records:
        assert record["words"]
        for word in record["words"]:
            assert word["marked"] in record["marked"]
            assert (
                word["marked"].translate(dict.fromkeys(range(0x64B, 0x653)))
                == record["text"][word["start"] : word["end"]]
            )


def test_a_program_is_read_as_text_on_request_and_stripped_as_ever(tmp_path):
    (tmp_path / "a.py").write_text("# ذَهب الولد\n", "utf-8")
    assert call(apply, "a.py", "--format", "text") == diacritize("# ذَهب الولد\n")
    assert call(strip, "a.py") == "# ذهب الولد\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.docx", "a.docx"], "one file at a time"),
        (["a.docx", "--json"], "no lines"),
        (["a.docx", "--field", "text"], "no fields"),
        (["a.docx", "-o", "out.txt"], "Name a .docx file"),
        (["a.docx", "--format", "text", "-o", "out"], "zip archive"),
    ],
)
def test_a_mistake_writes_nothing(tmp_path, arguments, cause):
    with pytest.raises(DiacritizerError, match=cause):
        call(apply, *arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["a.docx"]
