import pytest
from hypothesis import given
from hypothesis import strategies as st

from diacritizer import from_buckwalter, strip, to_buckwalter
from diacritizer.text.alphabet import FATHA, KASRA, LABELS, LETTERS, MARKS, SHADDA, SUKUN
from diacritizer.text.buckwalter import stream_from_buckwalter
from diacritizer.text.marks import put_together, read_labels, take_apart, write_labels
from tests.support import MARKED, mixed_text


@given(mixed_text)
def test_apart_and_together_loses_nothing(text):
    bare, marks = take_apart(text)
    assert bare == strip(text) == "".join(character for character in text if character not in MARKS)
    assert put_together(bare, marks) == text


def test_labels_round_trip():
    assert (len(LETTERS), len(set(LABELS))) == (36, 15)
    assert write_labels(*read_labels(MARKED)) == MARKED


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (SHADDA + FATHA, SHADDA + FATHA),
        (FATHA + SHADDA, SHADDA + FATHA),
        (KASRA + FATHA, KASRA),
        (SHADDA + SUKUN, SHADDA),
    ],
)
def test_a_pair_of_marks_is_one_label(typed, read):
    assert LABELS[read_labels("ب" + typed)[1][0]] == read


def test_buckwalter_is_the_published_table():
    assert (
        to_buckwalter("ءآأؤإئابةتثجحخدذرزسشصضطظعغـفقكلمنهوىي" + MARKS)
        == "'|>&<}AbptvjHxd*rzs$SDTZEg_fqklmnhwYyFNKaui~o"
    )


@given(mixed_text, st.integers(0, 40))
def test_buckwalter_gives_back_any_text_however_it_is_cut(text, cut):
    ascii_text = to_buckwalter(text)
    assert from_buckwalter(ascii_text) == text
    assert "".join(stream_from_buckwalter([ascii_text[:cut], ascii_text[cut:]])) == text
