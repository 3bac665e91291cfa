import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diacritizer import DiacritizerError
from diacritizer.files import LINE_END, TextSource, keep_crlf_whole, known_encoding, read_text, split_lines
from tests.support import MARKED

texts = st.text("ab\r\n\f\x85\u2028")


class Trickle(io.BytesIO):
    """A pipe that delivers one byte at a time."""

    def read1(self, size):
        return self.read(1)


def decoded(content, encoding, stream=io.BytesIO):
    return "".join(TextSource(stream(content), "f", encoding))


@given(st.lists(texts))
def test_a_stream_has_the_lines_of_the_whole_text_wherever_it_is_cut(chunks):
    text, recut = "".join(chunks), list(keep_crlf_whole(chunks))
    assert "".join(recut) == "".join(split_lines(text, keep_ends=True)) == text
    assert [end for chunk in recut for end in LINE_END.findall(chunk)] == LINE_END.findall(text)
    assert split_lines(text) == [line.decode() for line in text.encode().splitlines()]


@pytest.mark.parametrize("stream", [io.BytesIO, Trickle])
@pytest.mark.parametrize("saved", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_the_byte_order_comes_from_the_mark(saved, stream):
    text = "\ufeffذهب 🚀\r\n"
    source = TextSource(stream(text.encode(saved)), "f", saved[:6])
    assert ("".join(source), source.encoding) == (text, saved)


@pytest.mark.parametrize("saved", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1256", "iso-8859-6"])
def test_text_without_a_byte_order_mark(saved, tmp_path):
    (tmp_path / "f").write_bytes(MARKED.encode(saved))
    assert read_text(tmp_path / "f", saved.removesuffix("-le").removesuffix("-be")) == MARKED


@pytest.mark.parametrize("stream", [io.BytesIO, Trickle])
@pytest.mark.parametrize(
    ("content", "named", "advice"),
    [
        (b"%PDF-1.7\n", "utf-8", "a PDF"),
        (b"%PDF-1.7\n\xe2\xe3", "cp1256", "a PDF"),
        (b"PK\3\4\0\0", "utf-8", "a zip"),
        ("ذهب".encode("utf-16"), "utf-8", "Give --encoding utf-16.$"),
        ("ذهب".encode("utf-16"), "cp1256", "Give --encoding utf-16.$"),
        ("\ufeffذهب".encode("utf-16-be"), "utf-16-le", "Give --encoding utf-16.$"),
        ("ذهب".encode("utf-32"), "utf-16", "Give --encoding utf-32.$"),
        ("ذهب".encode(), "cp1256", "is UTF-8"),
        ("ذهب".encode(), "utf-16", "is UTF-8"),
        ("a café".encode(), "cp1256", "is UTF-8"),
        ("a".encode("utf-8-sig"), "cp1256", "is UTF-8"),
        ("ذهب الولد".encode() + b"\xff", "cp1256", "is UTF-8"),
        ("ذهب الولد".encode() + b"\xff.", "utf-8", "damaged or cut short at byte 18"),
        ("ذهب الولد".encode()[:-1], "utf-8", "damaged or cut short at byte 16"),
        ("ذهب".encode("cp1256"), "utf-8", "such as cp1256"),
    ],
)
def test_what_cannot_be_read_gets_its_own_advice(content, named, advice, stream):
    with pytest.raises(DiacritizerError, match=advice):
        decoded(content, named, stream)


def test_utf8_is_noticed_after_much_ascii():
    with pytest.raises(DiacritizerError, match="is UTF-8"):
        decoded(b"a" * 600_000 + "ذهب".encode(), "cp1256")


@pytest.mark.parametrize("text", ["", "P", "%PDF", "plain\r"])
def test_ascii_suits_any_such_encoding(text):
    assert decoded(text.encode(), "cp1256") == decoded(text.encode(), "utf-8", Trickle) == text


@pytest.mark.parametrize(
    "name", ["undefined", "idna", "punycode", "unicode_escape", "rot13", "hex", "", "\0", "\udcff"]
)
def test_only_text_encodings_are_known(name):
    with pytest.raises(DiacritizerError, match="no encoding"):
        known_encoding(name)
