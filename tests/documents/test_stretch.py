import numpy as np
import pytest

from diacritizer.documents.formats import choose_format
from diacritizer.documents.stretch import StretchBuilder
from diacritizer.errors import DiacritizerError
from diacritizer.text.alphabet import FATHA, to_codes
from diacritizer.text.edits import Edits
from tests.documents.support import fatha_after_each_letter


def two_runs():
    builder = StretchBuilder("<i>ب</i><b>اُ</b>")
    builder.add(3, 4)
    builder.add(11, 13)
    builder.end_passage()
    return builder.build()


def test_a_diacritic_stays_in_its_letters_run():
    assert two_runs().edited(Edits(np.array([1]), to_codes(FATHA))) == "<i>بَ</i><b>اُ</b>"


def test_a_replaced_letter_stays_in_its_run_with_its_diacritic():
    edits = Edits(np.array([1, 1, 1]), to_codes(f"{FATHA}أ{FATHA}"), np.array([1, 2]))
    assert two_runs().edited(edits) == "<i>بَ</i><b>أَ</b>"


def test_escaped_letters_take_and_lose_escaped_diacritics():
    builder = StretchBuilder(r"\u0628\u064fت", lambda character, _: f"\\u{ord(character):04x}")
    builder.add_escapes(0, "بُ", 6)
    builder.add(12, 13)
    edits = Edits(np.array([2, 3]), to_codes(FATHA * 2), np.array([1]))
    assert builder.build().edited(edits) == r"\u0628\u064eتَ"


def test_a_note_inside_a_sentence_is_a_passage_after_it():
    builder, note = StretchBuilder("ب(ت)ث"), StretchBuilder("ب(ت)ث")
    builder.add(0, 1)
    note.add(2, 3)
    builder.add(4, 5)
    builder.add_passages(note)
    stretch = builder.build()
    assert stretch.prose == "بث\nت\n"
    assert stretch.edited(fatha_after_each_letter(stretch.prose)) == "بَ(تَ)ثَ"


def test_a_stretch_may_have_no_prose():
    assert StretchBuilder("<p>").build().edited(Edits()) == "<p>"


def test_a_name_overrules_the_extension_and_an_unknown_one_lists_the_formats():
    assert choose_format("TXT", "a.docx").name == choose_format(None, "a.unknown").name == "text"
    with pytest.raises(DiacritizerError, match="The formats are text"):
        choose_format("pages")
