import random
import re

import pytest

from diacritizer.corpus.editions import hindawi_paragraphs, kilani_paragraphs, usfm_verses
from diacritizer.corpus.numbers import counting_lines, with_digits
from diacritizer.text.alphabet import from_codes
from diacritizer.text.marks import read_labels
from diacritizer.text.misspellings import with_dotted_ya
from tests.support import nfc


def test_a_hindawi_book_loses_its_colophon_codes_wraps_and_footnote_numbers():
    book = "رقم إيداع\n\nare in the public \ndomain. \n\n\x1b[1mالفصل ١ \x1b[0m\n\nحل٢ فصل \nالبرد،٣ في ١٩٢٠ \n"
    assert hindawi_paragraphs(book) == ["الفصل ١", "حل فصل البرد، في ١٩٢٠"]


@pytest.mark.parametrize(
    ("published", "restored"),
    [
        ("قالَتْ هذِهِ الْفَتاةُ ذلِكَ وَلكِنْ عَلى مَهَلٍ", "قَالَتْ هَذِهِ الْفَتَاةُ ذَلِكَ وَلَكِنْ عَلَى مَهَلٍ"),
        ("شَكَرُوا اللهَ والنّاسَ", "شَكَرُوا اللَّهَ وَالنَّاسَ"),
        ("كَتَبَ بالْقَلَمِ كِتَاباً", "كَتَبَ بالْقَلَمِ كِتَاباً"),
        ("ماذا قال الولد؟", "ماذا قال الولد؟"),
    ],
)
def test_the_fatha_before_a_long_a_is_restored_in_diacritized_paragraphs(published, restored):
    assert nfc(*kilani_paragraphs(published)) == nfc(restored)


def test_only_verses_are_taken():
    assert usfm_verses("\\h عنوان\n\\ip مقدمة\n\\c 1\n\\p\n\\v 1  فِي الْبَدْءِ \r\n") == ["فِي الْبَدْءِ"]


@pytest.mark.parametrize(
    ("line", "fits"),
    [
        ("قَرَأَ ثَلَاثَةَ كُتُبٍ", lambda number: 3 <= number % 100 <= 10),
        ("قَرَأَ خَمْسَةَ عَشَرَ كِتَابًا", lambda number: number % 100 > 10),
        ("قَرَأَ سَبْعَةً وَعِشْرِينَ كِتَابًا", lambda number: number % 100 > 10),
        ("قَرَأَ ثَلَاثَمِائَةِ كِتَابٍ", lambda number: number % 100 == 0),
    ],
)
def test_digits_put_the_noun_in_the_form_that_it_has(line, fits):
    assert counting_lines([line]) == [line]
    for seed in range(30):
        verb, number, noun = with_digits(line, random.Random(seed)).split()
        assert (
            (verb, noun) == (line.split()[0], line.split()[-1]) and re.fullmatch(r"\d+", number) and fits(int(number))
        )


def test_a_fraction_or_a_number_that_counts_nothing_stays():
    assert not counting_lines(["أَخَذَ خُمُسَ مَالٍ", "جَاءَ ثَلَاثَةٌ مِنْهُمْ", "أَخَذَ ثَلَاثَةَ الْكُتُبِ"])


def test_a_dotless_ya_gets_its_dots_where_its_labels_show_them():
    assert from_codes(with_dotted_ya(*read_labels("فِى شَىْءٍ إِلَىَّ إِلَى هُدًى"))) == "في شيء إلي إلى هدى"
