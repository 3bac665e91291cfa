import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diacritizer.documents.reader import DocumentError
from tests.documents.samples import (
    answers_before_reading_on,
    check,
    chunk_sizes,
    joined,
    line_ends,
    prose,
    sentences,
    several,
    source_of,
    without_fathas,
)
from tests.documents.support import passages, with_fathas

HEADER = (
    '# ترجمة\nmsgid ""\nmsgstr ""\n"Last-Translator: أحمد علي\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n\n'
)


def test_only_translations_change():
    sample = (
        "\ufeff"
        + HEADER
        + """#. تعليق
#| msgid "قديم"
msgctxt "قائمة"
msgid ""
msgstr "⟦فارغ⟧"

msgid ""
"كتاب"
msgid_plural "كتب"
msgstr[0] "⟦كتاب⟧"
msgstr[1] ""
"⟦ذهب الطا⟧"
"⟦لب إلى⟧ "
  "\\"⟦البيت⟧\\"\\n⟦ثم نام⟧"

#~ msgid "old"
#~ msgstr "قديم"
msgid "a" msgstr "⟦آخر⟧\""""
    )
    check(sample, "po")
    assert passages(source_of(sample), "po") == ["فارغ", "كتاب", 'ذهب الطالب إلى "البيت"', "ثم نام", "آخر"]


def test_octal_escapes_are_marked_as_they_came():
    assert with_fathas(r'msgid "a" msgstr "\330\260"', "po") == r'msgid "a" msgstr "\330\260\331\216"'


@pytest.mark.parametrize("line", ['msgstr "ذهب', "ذهب الولد", "<<<<<<< HEAD"])
def test_a_damaged_line_is_named(line):
    for size in (2, None):
        with pytest.raises(DocumentError, match="line 2 "):
            passages(f'msgid "a"\r\n{line}\r\n', "po", size)


def test_entries_stream():
    assert answers_before_reading_on('msgid "a"\nmsgstr "ذهب"\n\n', "po") == "ذهب\n"


strings = several(joined('"', several(prose | st.sampled_from(["\\n", '\\"', "\\\\", " %s "])), '"\n'), most=3)
entries = joined(
    st.sampled_from(["", "#, fuzzy\n", "# تعليق\n", '#~ msgid "x"\n#~ msgstr "قديم"\n\n', 'msgctxt "سياق"\n']),
    sentences.map('msgid "{}"\n'.format),
    joined("msgstr ", strings) | joined('msgid_plural "كتب"\nmsgstr[0] ', strings, "msgstr[1] ", strings),
)


@settings(max_examples=40)
@given(several(entries, "\n"), line_ends, chunk_sizes)
def test_any_catalogue_keeps_its_entries(body, line_end, chunk_size):
    sample = (HEADER + body).replace("\n", line_end)
    before, after = polib.pofile(source_of(sample)), polib.pofile(check(sample, "po", chunk_size))
    assert after.metadata == before.metadata
    assert [entry.msgid for entry in after] == [entry.msgid for entry in before]
    assert without_fathas([vars(entry) for entry in after]) == repr([vars(entry) for entry in before])
