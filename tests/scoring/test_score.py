import dataclasses
import pickle
import tracemalloc
import unicodedata

import numpy as np
import pytest

from diacritizer import DiacritizerError, score, strip
from diacritizer.corpus.sources import read_file
from diacritizer.scoring.rates import ERROR_RATES, Tally
from diacritizer.scoring.significance import interval, paired_test
from tests.support import MARKED, needs_corpora

PUBLISHED = {
    "shakkala": "3.73 11.19 2.88 6.53 4.36 10.89 3.33 6.37 3.54 10.77",
    "farasa": "21.43 58.88 23.93 53.13 24.90 57.28 27.55 51.84 11.06 33.38",
    "shakkelha": "1.69 5.09 1.34 2.91 1.95 4.89 1.54 2.83 1.60 4.90",
}


@needs_corpora
@pytest.mark.parametrize("system", PUBLISHED)
def test_the_published_figures(system):
    texts = read_file("fadel", "test.txt"), read_file("fadel-outputs", f"{system}.txt")
    strict, relaxed = score(*texts), score(*texts, relaxed=True, version=1)
    figures = [
        getattr(strict, rate + kind)
        for kind in ("", "_no_ending", "_marked", "_marked_no_ending")
        for rate in ("der", "wer")
    ]
    assert " ".join(f"{figure:.2f}" for figure in [*figures, relaxed.der, relaxed.wer]) == PUBLISHED[system]
    if system == "shakkelha":  # it follows the gold's edition, so helping vowels gain it almost nothing
        assert 1.595 < score(*texts, relaxed=True).der < relaxed.der


def test_each_count_on_a_worked_example():
    found = score("قَالَ 12 لَهُ.", "قَاَلَ 12 لَهِ.").as_dict()
    expected = {
        "der": 2 / 5, "wer": 1, "der_no_ending": 1 / 3, "wer_no_ending": 1 / 2,
        "der_marked": 1 / 4, "wer_marked": 1 / 2,
        "der_marked_no_ending": 0, "der_last": 1 / 2, "der_paper": 2 / 8, "wer_paper": 2 / 3, "der_last_paper": 0,
        "correction_rate": 4 / 6,
    }  # fmt: skip
    assert {metric: found[metric] / 100 for metric in expected} == pytest.approx(expected)


def test_the_relaxed_count_overlooks_editions_and_nothing_else():
    assert score("إِلَى مِنَ الْبَيْتِ كِتَابًا", "إلى مِنْ البَيتِ كِتاباً", relaxed=True).der == 0
    assert score("مِنْ", "مَنْ", relaxed=True).der == 50


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + MARKED,
        MARKED.replace("\n", "\r\n"),
        MARKED.rstrip(),
        MARKED + "\n\n",
        unicodedata.normalize("NFD", MARKED),
        MARKED.splitlines(keepends=True),
    ],
)
def test_how_a_text_was_saved_changes_nothing(saved):
    assert score(saved, strip(MARKED)).as_dict() == score(MARKED, strip(MARKED)).as_dict()
    assert score(MARKED, saved).der == 0


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ("كتب\nقلم\nباب", "gold has درس on line 2 of 3"),
        ("كتب\nباب", "gold has درس on line 2"),
        ("كتب\nدرس", "prediction ends at line 2"),
        ("", "ends at line 1"),
    ],
)
def test_shifted_text_is_never_scored(predicted, message):
    with pytest.raises(DiacritizerError, match=message):
        score("كَتَبَ\nدَرْسٌ\nبَابٌ", predicted)


def test_rewrapped_and_respelled_text_is_scored_with_a_note():
    result = score("أَكَلَ\nفِي", "اَكَلَ فِى")
    assert result.der == 0
    assert [("line 1" in note, "line 2" in note) for note in result.pair.notes] == [(True, False), (False, True)]


@pytest.mark.parametrize(
    ("gold", "predicted", "category"),
    [
        ("عَلَّمَ", "عَلَمَ", "shadda"),
        ("بَابٌ", "بَابُ", "tanween"),
        ("وَكُتِبَ", "وَكَتَبَ", "active-passive voice"),
        ("يُكْتَبُ", "يَكْتِبُ", "active-passive voice"),
        ("كَتَبَ", "كَتْبَ", "missing short vowel"),
        ("عَلِمَ", "عَلَمَ", "confused short vowel"),
        ("الْبَابُ", "الْبَابَ", "partial inflection"),
        ("عَلِمَ", "عَلَمُ", "full inflection"),
    ],
)
def test_categories(gold, predicted, category):
    assert {name: count for name, count in score(gold, predicted).categories().items() if count} == {category: 1}


def test_the_interval_matches_the_binomial_one():
    tally = Tally((np.random.default_rng(0).random(4000) < 0.2).astype(int), np.ones(4000, int))
    assert interval(tally) == interval(tally) == pytest.approx((tally.percent - 1.24, tally.percent + 1.24), abs=0.15)


def test_many_lines_give_the_binomial_interval_and_the_sign_tests_p():
    ones, line = np.ones(40_000, int), np.arange(40_000)
    assert interval(Tally(ones * (line < 8000), ones)) == pytest.approx((20 - 0.392, 20 + 0.392), abs=0.04)
    first, second = Tally(ones * (line < 8), ones), Tally(ones * (line >= 39_998), ones)
    assert paired_test(first, second).p_value == pytest.approx(112 / 1024, abs=0.02)


def test_a_million_blank_lines_take_little_memory_and_change_no_figure():
    gold, predicted, blank = "كَتَبَ الْوَلَدُ\n{}نَامَ", "كَتَبَ الْوَلَدَ\n{}نَامَ", "\n" * 1_000_000
    tracemalloc.start()
    try:
        spaced = score(gold.format(blank), predicted.format(blank))
        figures = spaced.der, spaced.correction_rate, spaced.interval()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    plain = score(gold.format(""), predicted.format(""))
    assert figures == (plain.der, plain.correction_rate, plain.interval())
    assert peak < 120e6


def test_each_rate_is_a_typed_field_and_another_name_is_refused():
    result = score("بَ", "بُ")
    assert tuple(field.name for field in dataclasses.fields(result) if field.type is float) == ERROR_RATES
    with pytest.raises(DiacritizerError, match="no metric 'cer'"):
        result.interval("cer")


def test_the_paired_test_matches_the_sign_test():
    first, second = (Tally(np.array(wrong), np.ones(10, int)) for wrong in ([1] * 8 + [0] * 2, [0] * 8 + [1] * 2))
    assert paired_test(first, second).p_value == pytest.approx(112 / 1024, abs=0.02)
    assert paired_test(first, first).p_value == 1
    with pytest.raises(DiacritizerError, match="same gold"):
        score("بَ", "بَ").against(score("بُ", "بُ"))


def test_html_picks_out_the_wrong_letter_and_escapes_the_rest():
    result = pickle.loads(pickle.dumps(score("<img src=x> كَتَبَ", "كَتِبَ")))
    page = result._repr_html_()
    assert 'title="gold: fatha">تِ</span>' in page and "&lt;img" in page and "<img" not in page and 'dir="rtl"' in page
    assert np.trace(result.confusions()) == 2


def test_spaces_around_a_line_change_no_figure_and_no_signature():
    lines, predicted = ["كَتَبَ الْوَلَدُ", "ثُمَّ نَامَ."], "كَتَبَ الْوَلَدَ\nثُمَّ نَامَ."
    assert score([f"  {line} \t" for line in lines], predicted).as_dict() == score(lines, predicted).as_dict()


def test_a_text_on_one_line_gets_as_wide_an_interval_as_on_many():
    gold = MARKED.splitlines() * 4
    predicted = [line.replace("ِ", "ُ", number % 3) for number, line in enumerate(gold)]
    by_line, joined = score(gold, predicted), score(" ".join(gold), " ".join(predicted))
    assert joined.interval() == pytest.approx(by_line.interval(), rel=0.15)
    assert joined.against(score(" ".join(gold), " ".join(gold))).p_value < 0.01
