"""Sources with their prose set off by ⟦ and ⟧, and what must hold when any format marks one."""

import re

from hypothesis import strategies as st

from diacritizer.documents.formats import choose_format
from diacritizer.documents.reader import ReadOptions
from diacritizer.text.alphabet import FATHA, LETTERS
from tests.documents.support import passages, with_fathas

words = st.sampled_from(["ذهب", "الولد", "إلى", "المدرسة", "كتاب", "في", "سأل", "المعلم"])
sentences = st.lists(words, min_size=2, max_size=6).map(" ".join)
prose = sentences.map("⟦{}⟧".format)
line_ends = st.sampled_from(["\n", "\r\n"])
byte_order_marks = st.sampled_from(["", "\ufeff"])
chunk_sizes = st.integers(1, 40)


def joined(*parts):
    """A strategy for the parts in a row. Each is a string or a strategy."""
    return st.tuples(*(st.just(part) if isinstance(part, str) else part for part in parts)).map("".join)


def several(parts, separator="", most=4):
    return st.lists(parts, min_size=1, max_size=most).map(separator.join)


def source_of(sample):
    return re.sub("[⟦⟧]", "", sample)


def check(sample, format, chunk_size=3, **options):
    """Just the letters between ⟦ and ⟧ are marked, however the source is chunked. Returns the marked source."""
    source = source_of(sample)
    expected = re.sub("⟦(.*?)⟧", lambda part: re.sub(f"[{LETTERS}]", rf"\g<0>{FATHA}", part[1]), sample, flags=re.S)
    marked = with_fathas(source, format, **options)
    assert marked == expected
    assert without_fathas(marked) == without_fathas(source)
    assert with_fathas(source, format, chunk_size, **options) == marked
    assert passages(source, format, chunk_size, **options) == passages(source, format, **options)
    return marked


def without_fathas(value):
    return (value if isinstance(value, str) else repr(value)).replace(FATHA, "")


def answers_before_reading_on(first, format):
    """The prose that a format gives for its first chunk, without asking for a second."""

    def chunks():
        yield first
        raise AssertionError("It asked for more.")

    return next(choose_format(format).load()(chunks(), ReadOptions())).prose
