import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from diacritizer.modelspec.inputs import features_of
from diacritizer.modelspec.windows import windows
from diacritizer.text.alphabet import is_letter, to_codes
from diacritizer.text.features import ALPHABET, to_symbols
from diacritizer.text.normalization import clean, normalize
from tests.support import MARKED, mixed_text


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (unicodedata.normalize("NFD", "سَأَلَ آب إن مؤمن بئر"), "سَأَلَ آب إن مؤمن بئر"),
        ("قال محمدﷺذلك", "قال محمد صلى الله عليه وسلم ذلك"),
        ("مرحـــبا", "مرحبا"),
        ("ﺫﻫﺐ ﻻ ﷲ", "ذهب لا الله"),
        ("کتاب فی البیت علی الأرض", "كتاب في البيت على الأرض"),
        ("\ufeff\u200fذه\u200dب\xa0 الولد\t", "ذهب الولد"),
        ("<<ذهب>> 3 < 5", "§ذهب§ 3 § 5"),
    ],
)
def test_the_view_is_the_plain_text(typed, plain):
    assert clean(typed) == plain + "\n"


@given(st.lists(mixed_text, max_size=4))
def test_a_line_reads_the_same_among_others(lines):
    assert clean("\n".join(lines)) == "".join(map(clean, lines))


@given(mixed_text)
def test_the_alphabet_holds_all_of_the_view(text):
    assert {chr(code) for code in normalize(text).codes} <= set(ALPHABET)


@given(st.text("بببب \n", max_size=400), st.integers(8, 50), st.integers(0, 10))
def test_every_letter_is_in_one_core(text, longest, context):
    normalized = normalize(text)
    covered = np.zeros(len(normalized.codes), int)
    for start, end, core_start, core_end in windows(normalized.codes, normalized.lines(), longest, context):
        assert start <= core_start < core_end <= end <= start + 1.2 * longest + 3 * context + 1
        covered[core_start:core_end] += 1
    assert (covered[is_letter(normalized.codes)] == 1).all()


def features(*lines):
    symbols = to_symbols(to_codes("".join(lines)))
    return features_of(symbols, np.zeros_like(symbols), [len(line) for line in lines], window=2, table_rows=100_000)


def test_a_lines_features_ignore_its_neighbours():
    lines = clean(MARKED).splitlines()
    for number, line in enumerate(lines):
        for name, values in features(line).batch().items():
            assert np.array_equal(values, features(*lines).alone(number).batch()[name])


def test_words_share_the_rows_of_their_common_parts():
    book, his_book, again = features("كتاب كتابه كتاب").per_word["word_rows"]
    assert (book == again).all()
    assert 0 < (book == his_book).sum() < len(book) // 2
