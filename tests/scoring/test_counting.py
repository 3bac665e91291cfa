"""The rules that counting version 2 added."""

import pytest

from diacritizer import DiacritizerError, score
from diacritizer.scoring.reading import undiacritized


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
