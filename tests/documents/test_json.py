import json
import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diacritizer.documents.json import DEEPEST
from diacritizer.documents.reader import DocumentError
from tests.documents.samples import answers_before_reading_on, check, chunk_sizes, prose, source_of, words
from tests.documents.support import passages, with_fathas


def test_only_prose_values_change():
    check(
        '\ufeff{"العنوان": "⟦ذهب الولد⟧", "id": "أول", "lessonId": "الدرس الأول", "label": "رياضة", "n": [1, NaN],\n'
        '"menu": {"label": "⟦حفظ الملف⟧", "open_file": "⟦افتح الملف⟧", "tags": ["نحو"], "ok": "⟦نعم⟧"},\n'
        '"المسار": "مجلد جديد", "a\\"b": ["⟦قال⟧ \\"⟦نعم⟧\\"", {"path": "س"}, "⟦عاد⟧"]}',
        "json",
    )


@pytest.mark.parametrize(
    "value",
    [
        "ملفات/كتاب.pdf",
        "ملفات/كتاب",
        "ملفات/الدرس الأول في النحو والصرف.pdf",
        "الدرس الأول.mp3",
        "C:\\ملفات\\الدرس الأول",
        "/home/ملفات قديمة",
        "https://a.example/مقالة?س=ص",
        "أحمد@a.example",
        "درس_أول",
        "درس1",
        "درس-النحو",
        "قائمة.حفظ",
        '{"مفتاح": 1}',
    ],
)
def test_a_value_that_is_an_id_a_path_or_an_address_stays(value):
    assert passages(json.dumps({"x": value}), "json") == []


@pytest.mark.parametrize("value", ["نعم.", "انتظر...", "افتح الملف a.pdf", "<b>نعم</b>", "نعم و/أو لا", "الدرس 1"])
def test_prose_that_resembles_one_is_prose(value):
    assert passages(json.dumps([value]), "json") == [value]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r'"\u0630\u0647"', r'"\u0630\u064e\u0647\u064e"'),
        (r'["\u0630", "\u062F"]', r'["\u0630\u064E", "\u062F\u064E"]'),
        (r'["\u062f", "\u062F"]', r'["\u062f\u064e", "\u062F\u064E"]'),
        (r'"\ud83d\ude00 \\u0630 ذ\u0630"', r'"\ud83d\ude00 \\u0630 ذَ\u0630\u064e"'),
    ],
)
def test_escapes_are_marked_as_they_came(source, expected):
    assert with_fathas(source, "json") == with_fathas(source, "jsonl", 4) == expected


def test_the_lines_of_a_value_are_read_as_plain_text_is():
    sentence = "ذهب الولد إلى المدرسة في الصباح الباكر مع أخيه الصغير ثم عاد منها إلى البيت بعد أن انتهت الدروس كلها."
    source = json.dumps([textwrap.fill(sentence, 42), "قلم\nكتاب"])
    assert passages(source, "json") == [sentence, "قلم", "كتاب"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (["text"], ["أ", "ب", "ج"]),
        ([".text"], ["أ"]),
        (["lesson.parts.text"], ["ج"]),
        (["lesson"], ["ب", "ج"]),
        (["id", "نص"], ["د1", "ه"]),
    ],
)
def test_fields_name_keys(fields, expected):
    record = {"text": "أ", "lesson": {"text": "ب", "parts": [{"text": "ج"}]}, "id": "د1", "نص": "ه"}
    for format in ("json", "jsonl"):
        assert passages(json.dumps(record), format, fields=tuple(fields)) == expected


@pytest.mark.parametrize("format", ["json", "jsonl"])
def test_a_field_that_does_not_exist_is_named(format):
    with pytest.raises(DocumentError, match="has no field 'txt'. Its keys are 'id', 'text'"):
        passages('{"id": 1, "text": "ذهب"}', format, fields=("text", "txt"))


def test_comments_last_commas_and_records_in_a_row():
    check('// "تعليق"\n{"a": "⟦ذهب⟧ // ⟦عاد⟧", /* "نص" */ "b": ["⟦نام⟧",],}\n{"a": "⟦قام⟧"}', "json")


@pytest.mark.parametrize("format", ["json", "jsonl"])
@pytest.mark.parametrize("line", ['{"a": "ذهب', "{'a': 1}", "ذهب الولد", '["\\u06"]', "]"])
def test_a_damaged_line_is_named(format, line):
    with pytest.raises(DocumentError, match="is not JSON: .* on line 2"):
        passages('{"a": 1}\r\n' + line, format, 5)


@pytest.mark.parametrize("format", ["json", "jsonl"])
def test_nesting_has_a_limit(format):
    assert passages("[" * DEEPEST + '"ذهب"' + "]" * DEEPEST, format) == ["ذهب"]
    for depth in (DEEPEST + 1, 1_000_000):
        with pytest.raises(DocumentError, match="nested deeper"):
            passages("[" * depth + "]" * depth, format)


def test_records_stream():
    assert answers_before_reading_on('{"text": "ذهب"}\n', "jsonl") == "ذهب\n"


values = st.recursive(
    prose | st.sampled_from([1.5, None, "ملفات/كتاب.pdf", 'a"\\\n😀', "⟦قال⟧\t“⟦نعم⟧” \\ 😀"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=8,
)


@pytest.mark.parametrize("format", ["json", "jsonl"])
@settings(max_examples=40)
@given(st.lists(values, min_size=1, max_size=3), st.sampled_from([None, 2]), chunk_sizes)
def test_any_document_keeps_its_structure(format, records, indent, chunk_size):
    def dump(records, escaped):
        if format == "json":
            return json.dumps(records, ensure_ascii=escaped, indent=indent)
        return "\r\n".join(json.dumps(record, ensure_ascii=escaped) for record in records)

    def load(text):
        return json.loads(text) if format == "json" else list(map(json.loads, text.split("\r\n")))

    sample = dump(records, False)
    marked = load(check(sample, format, chunk_size))
    escaped = dump(load(source_of(sample)), True)
    assert with_fathas(escaped, format, chunk_size) == dump(marked, True)
    capitals = with_fathas(re.sub(r"(?<=\\u)\w{4}", lambda digits: digits[0].upper(), escaped), format, chunk_size)
    assert load(capitals) == marked
