import random

import pytest

from diacritizer import DiacritizerError, strip
from diacritizer.corpus.cleaning import clean_lines, sentences
from diacritizer.corpus.standoff import annotated, standoff_record
from diacritizer.text.alphabet import WORD
from tests.support import MARKED

SENTENCES = sentences(clean_lines(MARKED.splitlines()))


def test_a_record_holds_no_text_and_gives_back_its_sentences_diacritics():
    rng = random.Random(0)
    partly = [WORD.sub(lambda word: rng.choice([word[0], strip(word[0])]), line) for line in SENTENCES]
    partly = list({strip(line): line for line in partly if line != strip(line)}.values())
    records = [standoff_record(line) for line in partly]
    assert len(records) > 10 and all(record.isascii() for record in records)
    assert annotated(map(strip, partly), reversed(records)) == partly


def test_only_the_named_sentences_are_kept_once_each_and_without_their_authors_diacritics():
    lines = ["عاد المسافر. ثمّ كتب الدرس.", "ثم كتب الدرس."]
    assert annotated(lines, ["", standoff_record("ثم كُتِبَ الدرس.") + " \r"]) == ["ثم كُتِبَ الدرس."]


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        (" 1:-u-i", "does not fit"),
        (" 3:-u-i-a", "does not fit"),
        (" 1:kutiba", "not a stand-off"),
        (f" {'9' * 5000}:-a", "not a stand-off"),
        ("", "not a stand-off"),
    ],
)
def test_a_wrong_record_is_refused(entries, message):
    key = standoff_record("ثم كُتِبَ الدرس.").split()[0]
    with pytest.raises(DiacritizerError, match=message):
        annotated(["ثم كتب الدرس."], [key + entries])
