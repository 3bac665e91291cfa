import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diacritizer.documents import csv as reader
from diacritizer.documents.reader import DocumentError
from tests.documents.samples import (
    answers_before_reading_on,
    byte_order_marks,
    check,
    chunk_sizes,
    line_ends,
    prose,
    several,
    source_of,
    without_fathas,
)
from tests.documents.support import passages

TABLES = {
    "manifest": "wavs/تسجيل1.wav|⟦ذهب الولد⟧",
    "manifest with commas": "wavs/تسجيل1.wav|⟦ذهب الولد, ثم عاد⟧\nwavs/تسجيل2.wav|⟦نعم, نام⟧\n",
    "manifest with lone quotes": 'درس1|"⟦قال الولد⟧\nدرس2|⟦ثم عاد⟧\nدرس3|⟦انتهى⟧"\nدرس4|"⟦آخر⟧',
    "address": "1,https://a.example/x,⟦ذهب الولد⟧",
    "text first": "⟦ذهب الولد⟧,1\n⟦عاد الولد⟧,0\n",
    "pairs of sentences": "⟦ذهب الولد⟧,⟦عاد الولد⟧\n⟦نام الطفل⟧,⟦قام الطفل⟧\n",
    "flash cards": "⟦كتاب⟧\tbook\n⟦قلم⟧\tpen\n",
    "pairs of words": "⟦كتاب⟧;⟦كتب⟧\n⟦قلم⟧;⟦أقلام⟧\n",
    "word list": "⟦كتاب⟧\n⟦قلم⟧\n",
    "one column": "النص\n⟦ذهب الولد, ثم عاد⟧\n⟦نام⟧\n",
    "one column without a header": "⟦اسم الولد أحمد⟧\n⟦نام⟧\n",
    "Latin header": "id,speaker,text,label\nأول,أحمد علي,⟦ذهب الولد⟧,رياضة\n",
    "Arabic header": "المعرف,اسم الملف,النص\nأول,تسجيل قديم,⟦ذهب الولد⟧\n",
    "header of other nouns": "المدينة,مكان العمل\n⟦القاهرة⟧,⟦مدرسة⟧\n",
    "header of questions": "متى أجبت عن السؤال؟,ما رأيك في هذا الدرس؟\n2020/1/1,⟦درس جميل⟧\n",
    "header of languages": "عربي,إنجليزي\n⟦كتاب⟧,book\n",
    "first id without a number": "intro|⟦ذهب الولد⟧\nch1|⟦عاد الولد⟧\n",
    "first row with a repeated label": "⟦ذهب الولد⟧,⟦الرياضة⟧\n⟦عاد الولد⟧,⟦الرياضة⟧\n",
    "Arabic above English": "⟦ذهب الولد⟧,wavs/a.wav\nhello,wavs/b.wav\n",
    "header with years": "الاسم,2020,2021\n⟦أحمد⟧,1,2\n",
    "header with numbers": "جملة1,جملة2\n⟦ذهب الولد⟧,⟦عاد الولد⟧\n",
    "header alone": "رقم,نص\n",
    "pandas": ",النص\n0,⟦ذهب الولد⟧\n1,⟦عاد⟧\n",
    "title": "⟦جمل الدرس الأول⟧;\n;\nرقم;العبارة\n1;⟦ذهب الولد⟧\n",
    "empty cell in the first row": "⟦ذهب الولد⟧,\n⟦عاد الولد⟧,⟦نام الولد⟧\n",
    "Excel": '\ufeffsep=;\r\n"رقم";"النص"\r\n1,5;"⟦قال⟧ ""⟦نعم⟧""; ⟦ثم\r\nعاد⟧"\r\n2,5;=SUM(ورقة!A1)\r\n',
    "Anki": "#separator:tab\n#deck:كلمات عربية\n⟦كتاب⟧\tbook\n",
    "spaces": 'id, text\nأول, "⟦ذهب, ثم عاد⟧"\n',
    "backslashes": 'text,id\n"⟦قال⟧ \\"⟦نعم⟧\\", ⟦ثم عاد⟧",أول\n',
    "quotation at a cell's start": 'text,id\n"⟦نعم⟧" ⟦قال الولد⟧,أول\n',
    "two lines in a middle cell": 'a\ttext\tid\n1\t"⟦ذهب\nعاد⟧"\tأول\n',
    "long first cell": '1;"⟦' + "ذهب, عاد\n" * 80 + '⟧";درس1\n',
    "old line ends": "رقم,نص\r1,⟦ذهب⟧\r",
    "empty": "",
}


@pytest.mark.parametrize("format", ["csv", "tsv"])
@pytest.mark.parametrize("name", TABLES)
def test_only_prose_cells_change(name, format):
    marked = check(TABLES[name], format)
    # A table is read alike once it has diacritics.
    assert without_fathas(passages(marked, format)) == repr(passages(source_of(TABLES[name]), format))


def test_a_cell_is_one_text():
    assert passages(source_of(TABLES["manifest with commas"]), "csv") == ["ذهب الولد, ثم عاد", "نعم, نام"]
    assert passages('1,"قال ""نعم"", ثم عاد",نام', "csv") == ['قال "نعم", ثم عاد', "نام"]


@pytest.mark.parametrize(
    ("sample", "fields"),
    [
        ("\ufeffid,Text,note\n⟦أول⟧,⟦ذهب⟧,عاد\n", ("id", "text")),
        ("س,ص\nذهب,⟦عاد⟧\n", ("ص",)),
        ("رقم,نص,شرح\n1,ذهب,⟦عاد⟧\n", ("3",)),
        ("a.wav|ذهب الولد|⟦ذهب الولد⟧\n", ("3",)),
        ("id,text\n1,⟦ذهب, ثم عاد⟧\n", ("text",)),
    ],
)
def test_fields_name_or_number_columns(sample, fields):
    check(sample, "csv", fields=fields)


@pytest.mark.parametrize(
    ("source", "field", "message"),
    [
        ("id,text\n1,ذهب\n", "txt", "has no field 'txt'. Its columns are 'id', 'text'"),
        ("1,ذهب\n", "text", "has no field 'text'. It has no header"),
        ("1,ذهب\n", "3", "has no field '3'.* from 1 to 2"),
        ("1,ذهب\n", "0", "has no field '0'"),
    ],
)
def test_a_field_that_does_not_exist_is_named(source, field, message):
    with pytest.raises(DocumentError, match=message):
        passages(source, "csv", fields=(field,))


def test_a_quotation_mark_that_is_never_closed_is_named(monkeypatch):
    source = 'id,text\n1,"ذهب\n' + "2,عاد\n" * 30
    with pytest.raises(DocumentError, match="on line 2 that is never closed"):
        passages(source, "csv", 7)
    monkeypatch.setattr(reader, "LONGEST_CELL", 100)
    with pytest.raises(DocumentError, match="from line 2 that is longer than the limit"):
        passages(source, "csv", 7)


@pytest.mark.parametrize("first", ["a.wav|ذهب\n", "id,text\n1,ذهب\n", "رقم,نص\n" + "1,ذهب\n" * reader.SAMPLE_LINES])
def test_rows_stream(first):
    assert answers_before_reading_on(first, "csv").startswith("ذهب\n")


cells = several(prose | st.sampled_from(['"', ",", ";", "|", "\n"]), " ")


@settings(max_examples=40)
@given(
    st.lists(st.tuples(prose, cells), min_size=1, max_size=4),
    st.sampled_from([None, ["id", "a", "text", "path"], ["رقم", "العنوان", "النص", "المسار"]]),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    byte_order_marks,
    line_ends,
    chunk_sizes,
)
def test_any_table_keeps_its_cells(texts, header, separator, quoting, mark, line_end, chunk_size):
    rows = [[str(number), first, f"{first} {second}", "ملفات/كتاب.pdf"] for number, (first, second) in enumerate(texts)]
    rows = [header, *rows] if header else rows
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=line_end).writerows(rows)
    marked = check(mark + file.getvalue(), "csv", chunk_size).lstrip("\ufeff")
    assert without_fathas(list(csv.reader(io.StringIO(marked, newline=""), delimiter=separator))) == source_of(
        repr(rows)
    )
