import numpy as np
import pytest

from diacritizer import Diacritizer, strip
from diacritizer.runtime.options import Options
from diacritizer.runtime.partial import needed_labels
from diacritizer.runtime.pipeline import predict
from diacritizer.text.marks import read_labels, write_labels
from tests.support import MARKED, nfc, only_marks_were_added

TOOL = Diacritizer()


@pytest.mark.parametrize(
    ("full", "partial"),
    [
        ("قَالَ الرَّجُلُ لِلطَّالِبِ شَيْئًا", "قال الرجل للطالب شيئا"),
        ("وُجِدَ أَنَّهُ يُكْتَبُ", "وُجِد أنه يُكتَب"),
        ("هَذَا لَكِ وَذَلِكَ لَكَ", "هذا لكِ وذلك لك"),
        ("قَالَتِ الْبِنْتُ", "قالت البنت"),
        ("رَأَى الْقُرُنْطَبَاءَ", "رأى القُرُنطَباء"),
    ],
)
def test_only_an_unusual_reading_or_a_rare_word_is_marked(full, partial):
    codes, labels = read_labels(full)
    assert write_labels(codes, needed_labels(codes, labels, np.ones(len(codes)))) == partial


def test_a_doubtful_letter_is_marked_unless_it_is_a_case_ending():
    codes, labels = read_labels("الرَّجُلُ")
    assert write_labels(codes, needed_labels(codes, labels, np.array([1, 1, 1, 0.6, 0.6]))) == "الرجُل"


def test_partial_diacritics_are_few_and_among_the_full_ones():
    full, partial = TOOL(strip(MARKED)), TOOL(strip(MARKED), partial=True)
    assert only_marks_were_added(partial, full)
    assert 0 < len(partial) - len(strip(partial)) < 0.15 * (len(full) - len(strip(full)))


def test_a_settled_word_keeps_all_its_diacritics():
    assert nfc(predict("قال الرجل", TOOL.model, Options(partial=True), settled={0: "قَالَ"}).marked) == "قَالَ الرجل"
