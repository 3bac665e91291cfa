from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diacritizer import Diacritizer, diacritize, strip
from diacritizer.runtime.wordlist import WordList
from diacritizer.server import proofreading
from diacritizer.server.proofreading import LONGEST_PART, parts_of, read_again
from diacritizer.server.schemas import Passage
from diacritizer.server.stems import entry_for
from diacritizer.text.alphabet import DAMMA, LABELS, LETTERS, WORD
from tests.server.support import SENTENCE
from tests.support import MARKED, arabic_text, nfc

TOOL = Diacritizer()


def read(text, settled=None, after="", **options):
    passage = Passage(text=text, settled=settled or {}, after=after)
    return read_again([passage], TOOL.model, TOOL.options(**options))[0]


def test_a_passive_verb_mends_its_subject():
    for verb, noun in [("فُتِحَ", "الباب"), ("كُتِبَ", "الدرس"), ("كُسِرَ", "الزجاج")]:
        assert read(f"{strip(verb)} {noun} أمس", {0: verb}).words[1].marked.endswith(DAMMA)


@pytest.mark.parametrize(
    ("options", "written"),
    [({}, "بُيُتٌ"), ({"partial": True}, "بُيُتٌ"), ({"pausal": True}, "بُيُتْ"), ({"case_endings": False}, "بُيُت")],
)
def test_a_settled_word_is_styled_but_its_reading_stays_whole_and_beats_the_list(options, written):
    word = read("هذا بَيت.", {4: "بُيُتٌ"}, words=["بَيْت"], **options).words[1]
    assert (word.marked, [reading.marked for reading in word.readings]) == (written, ["بُيُتٌ"])


def test_a_word_that_touches_a_phrase_ligature_can_be_settled():
    assert read("قال أحمدﷺ", {4: "أَحْمَدُ"}).words[1].marked == "أَحْمَدُ"


@settings(max_examples=25)
@given(st.lists(arabic_text.map(lambda text: text.replace("ﷺ", " ﷺ ")), max_size=3), st.data())
def test_any_reading_of_any_word_can_be_settled(texts, data):
    with mock.patch.object(proofreading, "_BATCH", 30):
        results = read_again([Passage(text=text) for text in texts], TOOL.model, TOOL.options())
    for text, result in zip(texts, results, strict=True):
        assert result.marked == diacritize(text, wrapped=False)
        chosen = {word.start: data.draw(st.sampled_from(word.readings)).marked for word in result.words}
        again = read(text, chosen)
        assert {word.start: word.readings[0].marked for word in again.words} == chosen
        assert strip(again.marked) == strip(text)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(LETTERS), st.sampled_from(LABELS)).map("".join), min_size=1, max_size=6))
def test_any_diacritics_that_are_set_by_hand_are_written(letters):
    word = "".join(letters)
    assert read(f"في {strip(word)} هنا", {3: word}).words[1].marked == word


def test_a_long_passage_is_cut_after_sentences_and_never_in_markup():
    passage = f'{SENTENCE} <a title="أولا. ثانيا">هنا</a>، {SENTENCE}. ' * 100
    parts = parts_of(passage)
    assert "".join(parts) == passage and len(parts) > 5
    assert all(len(part) <= LONGEST_PART and part.endswith(f"{SENTENCE}. ") for part in parts)


@settings(max_examples=40)
@given(arabic_text)
def test_parts_add_up_and_keep_words_whole(text):
    with mock.patch.object(proofreading, "LONGEST_PART", 8):
        parts = parts_of(text)
    assert "".join(parts) == text
    assert all(part.endswith(" ") for part in parts[:-1])


def test_a_cut_is_not_a_pause():
    result = read("ذهب الولد ", after="إلى المدرسة", pausal=True)
    assert len(result.words) == 2 and diacritize(SENTENCE, pausal=True).startswith(result.marked)


@pytest.mark.parametrize(
    ("reading", "entry"),
    [
        ("كِتَابٌ", "كِتَاب"),
        ("الْحَقُّ", "الْحَقّ"),
        ("كُتِبَ", "كُتِب"),
        ("كِتَابًا", "كِتَابًا"),
        ("مِيلَانُو", "مِيلَانُو"),
        ("مَلِكَ", "مَلِك"),
        ("الْمُشْتَرَكِ", "الْمُشْتَرَك"),
        ("كِتَابُهُمْ", "كِتَاب"),
        ("كِتَابِهِنَّ", "كِتَاب"),
        ("مُعَلِّمُنَا", "مُعَلِّم"),
        ("غُرْفَتِهَا", "غُرْفَة"),
        ("عِلْمُهُ", None),
        ("وَ", None),
    ],
)
def test_an_entry_leaves_the_case_open(reading, entry):
    assert nfc(entry_for(reading) or "") == nfc(entry or "")


def test_each_entry_is_one_that_a_word_list_takes():
    entries = set(map(entry_for, WORD.findall(MARKED))) - {None}
    assert len(entries) > 50
    for entry in entries:
        WordList([entry])
