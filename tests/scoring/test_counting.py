"""The rules that counting version 2 added."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diacritizer import DiacritizerError, diacritize, score, strip
from diacritizer.runs import evaluate
from diacritizer.scoring.reading import undiacritized
from tests.support import MARKED


@pytest.mark.parametrize(
    ("gold", "predicted", "wrong_words"),
    [
        ("قَالَتْ الْأُمُّ", "قَالَتِ الْأُمُّ", 0),
        ("قَالَتْ «الْأُمُّ»", "قَالَتِ «الْأُمُّ»", 0),
        ("لَهُمْ الْحَقُّ", "لَهُمُ الْحَقُّ", 0),
        ("لَهُمْ الْحَقُّ", "لَهُمِ الْحَقُّ", 0),
        ("أَوْ انْقُصْ", "أَوُ انْقُصْ", 0),
        ("قَالَتْ الْأُمُّ", "قَالَتُ الْأُمُّ", 1),
        ("قَالَتْ الْأُمُّ", "قَالَتَ الْأُمُّ", 1),
        ("قَالَتِ الْأُمُّ", "قَالَتْ الْأُمُّ", 1),
        ("قَالَت الْأُمُّ", "قَالَتِ الْأُمُّ", 1),
        ("قَالَتْ أُمِّي", "قَالَتِ أُمِّي", 1),
        ("قَالَتْ. الْأُمُّ", "قَالَتِ. الْأُمُّ", 1),
        ("قَالَتْ\nالْأُمُّ", "قَالَتِ\nالْأُمُّ", 1),
    ],
)
def test_helping_vowels_cost_nothing_in_the_relaxed_count_alone(gold, predicted, wrong_words):
    assert len(score(gold, predicted, relaxed=True).mistakes) == wrong_words
    assert score(gold, predicted).wer == score(gold, predicted, relaxed=True, version=1).wer == 50


READINGS = "سَعْرُ النِّفْطِ/النَّفْطِ/النَّفَطُ زَادَ"


@pytest.mark.parametrize(
    ("word", "wrong_letters"),
    [("النِّفْطِ", 0), ("النَّفْطِ", 0), ("النَّفَطُ", 0), ("النِّفْطُ", 1), ("النُّفَطُ", 1), ("النُّفَطُ/النَّفْطِ", 1)],
)
def test_a_word_is_scored_against_its_nearest_reading(word, wrong_letters):
    result = score(READINGS, f"سَعْرُ {word} زَادَ")
    assert (result.der, result.wer) == pytest.approx((100 * wrong_letters / 11, 100 * wrong_letters / 3))
    assert result.signature == score(READINGS, READINGS).signature


def test_the_nearest_reading_is_chosen_by_the_count_in_use():
    assert score("قَالَتْ/قَالَتُ الْأُمُّ/الْأُمَّ", "قالَتِ الأُمَّ", relaxed=True).der == 0


def test_a_slash_between_different_words_is_punctuation():
    assert score("هُوَ/هِيَ", "هُوَ/هِيُ").wer == 50
    assert undiacritized("هُوَ/هِيَ/هِيْ 1/1 //\r\n" + READINGS) == "هو/هي 1/1 //\r\nسعر النفط زاد"


def test_version_1_counts_as_it_did_and_refuses_nothing_more():
    assert score("بَ/بُ", "بَ/بَ", version=1).wer == 50
    assert score("کَتَبَ", "کُتَبَ", version=1).der == 0
    assert score("كتب", "كَتَبَ", version=1).der == 100
    with pytest.raises(DiacritizerError, match="no counting version 3"):
        score("بَ", "بَ", version=3)


@given(st.text("بلاکـﻻَُّ\u06e1\u0654\u200f// \n", max_size=30))
def test_the_undiacritized_input_can_always_be_scored_against_its_gold(ending):
    gold = "بَ" * 5 + " " + ending
    result = score(gold, undiacritized(gold))
    assert not result.pair.predicted.any()
    assert not any("prediction" in note or "differ" in note for note in result.notes)


@pytest.mark.parametrize(
    ("gold", "predicted", "cause"),
    [
        (strip(MARKED), MARKED, "no diacritics.*swapped"),
        (strip(MARKED).replace(" ", "ً ", 1), MARKED, "on only 0.*swapped"),
        (strip(MARKED), strip(MARKED), "no diacritics, so there is nothing"),
    ],
    ids=["swapped", "with the odd tanween", "both"],
)
def test_an_undiacritized_gold_is_refused(gold, predicted, cause, tmp_path):
    with pytest.raises(DiacritizerError, match=cause):
        score(gold, predicted)
    for output in (predicted, None):
        with pytest.raises(DiacritizerError, match="The gold text has"):
            evaluate(gold, tmp_path / "run", predicted=output)
    assert not list(tmp_path.iterdir())


def test_a_partly_diacritized_gold_is_scored_with_a_note():
    result = score("كتبَ الولدُ", "كَتَبَ الْوَلَدَ")
    assert result.der_marked == 50 and "partly diacritized" in result.notes[0]
    assert score("كَتَبَ", "كتب").notes == ()


def test_evaluate_gives_the_model_one_reading_and_no_hints(tmp_path):
    run = evaluate("ذَهَبَ/ذَهَبُ الْوَلَدُ إِلَى الْمَدُ\u06e1رَسَةِ", tmp_path / "run")
    assert run.predicted("test") == diacritize("ذهب الولد إلى المدرسة")
    run.check()


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("کَتَبَ فِی", "كَتَبَ فِي"),
        ("ﻛَﺘَﺐَ", "كَتَبَ"),
        ("ﻻَ ﺇِﻻَّ", "لَا إِلَّا"),
        ("ﷲِ", "اللهِ"),
        ("كـَتَـــبَ", "كَتَبَ"),
        ("كَ\u200dتَبَ\u200f", "كَتَبَ"),
        ("سَا\u0654َلَ", "سَأَلَ"),
        ("بَری\u0654ٌ", "بَرئٌ"),
        ("هَ\u0670ذَا ٱلْحَقُّ", "هَذَا الْحَقُّ"),
        ("بِس\u06e1مِ", "بِسْمِ"),
        ("ب\u08f0ب\u08f1ب\u08f2 ب\u0657ب\u065eب\u0656", "بًبٌبٍ بًبٌبٍ"),
    ],
)
def test_other_forms_are_counted_as_the_plain_ones(typed, plain):
    other = undiacritized(plain)
    assert score(typed, other).as_dict() == score(plain, other).as_dict()
    assert (score(plain, typed).der, score(plain, undiacritized(typed)).der_marked) == (0, 100)
    assert score(typed, typed).notes == ()


def test_what_apply_writes_on_other_forms_is_scored():
    bare = "لا يكتب الولد إلا سؤالا"
    for typed in (bare.replace("ك", "کـ").replace("لا", "ﻻ"), unicodedata.normalize("NFD", bare)):
        assert score(diacritize(bare), diacritize(typed)).der == 0
    assert score("کَتَبَ", "کُتَبَ").der == pytest.approx(100 / 3)


def test_stray_diacritics_are_reported():
    result = score("كَتَبَ\nنَامَ َّ", "ُكَتَبَ\nنَامَ.ِ")
    gold, predicted = result.notes
    assert result.der == 0
    assert "gold has stray" in gold and "1 in all, the first on line 2" in gold
    assert "prediction has stray" in predicted and "2 in all, the first on line 1" in predicted
