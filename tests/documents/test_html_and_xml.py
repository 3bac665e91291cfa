import re
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diacritizer import DiacritizerError, diacritize, score, strip
from diacritizer.text.alphabet import FATHA
from tests.documents.support import passages, with_fathas
from tests.support import mixed_text

PAGE = """\ufeff<!DOCTYPE html>\r
<html><head><title>عنوان</title><style>
.صنف { color: red }
</style><script>
var نص = "<p>كلمة</p>";
</script></head><body><!-- تعليق
طويل --><![if x]><nav><a href='كتاب.html'>الأول</a><a
  title="وصف">الثاني</a></nav>
<p>ذهب ال<b>ولد</b><sup>1</sup>
إلى&nbsp;<my-place>المدرسة</my-place><br>ثم <code>اطبع</code> عاد
<pre>شفرة</pre><ul><li><ruby>قلم<rt>نطق</ruby><li>باب&اسم;</ul><كلمة"""


def test_the_prose_of_a_page():
    assert passages(PAGE, "html") == [
        "عنوان",
        "الأول",
        "الثاني",
        "ذهب الولد إلى المدرسة",
        "ثم a عاد",
        "قلم",
        "بابa",
        "<كلمة",
    ]


@pytest.mark.parametrize("format", ["html", "xml"])
@pytest.mark.parametrize("spelling", ["&#{};", "&#x{:x};", "&#x{:04X};"])
def test_letters_written_as_entities_get_and_lose_entities(format, spelling):
    page = "<p>" + "".join(spelling.format(ord(letter)) for letter in "ذهب الولد") + "</p>"
    marked = diacritize(page, format=format)
    assert marked.isascii() and passages(marked, format) == [diacritize("ذهب الولد")]
    assert strip(marked, format=format) == page


def test_a_string_that_declares_its_format_needs_no_option_and_never_fails():
    assert diacritize(PAGE) == diacritize(PAGE, format="html") == diacritize(["نعم", PAGE])[1]
    assert 'var نص = "<p>كلمة</p>"' in diacritize(PAGE)
    assert diacritize('<?xml version="1.0"?><a>ذهب الولد') == '<?xml version="1.0"?><a>' + diacritize("ذهب الولد")


@pytest.mark.parametrize(
    "template",
    [
        "<script>\nvar نص = 1;\n</script>\n<p>{}\n{}</p>",
        "<p\n  title='عنوان'>{}\n{}</p>\n",
        "<كتاب>\n<فصل رقم='أول'>{}\n{}</فصل>\n</كتاب>",
        "1\n<كتاب>\n{} {}\n</كتاب>",
    ],
)
def test_a_fragment_of_several_lines_needs_no_option(template):
    assert diacritize(template.format("ذهب", "الولد")) == template.format(*diacritize("ذهب الولد").split())


BOOK = """<?xml version="1.0" encoding="windows-1256"?>
<!DOCTYPE كتاب SYSTEM "كتاب.dtd" [<!ENTITY اسم "علي">]>
<كتاب نوع="قصة"><عنوان>الباب</عنوان><مؤلف>حسن</مؤلف><id>رقم</id><?أمر قيمة?>
<فقرة
>ذهب <شخص>الولد</شخص><note>حاشية</note> إلى\r
ال<hi>مدرسة</hi>&nbsp;مع &اسم;<!-- تعليق --></فقرة><نص><![CDATA[س &amp; ص]]></نص></كتاب>"""


def test_the_prose_of_xml():
    assert passages(BOOK, "xml") == ["الباب", "حسن", "ذهب الولد إلى المدرسة مع a", "حاشية", "س &amp; ص"]
    assert passages(BOOK, "xml", fields=("عنوان", "id")) == ["الباب", "رقم"]
    assert with_fathas(BOOK, "xml", fields=("مؤلف",)) == BOOK.replace("حسن", "حَسَنَ")
    with pytest.raises(DiacritizerError, match="no element 'title'. It has .*عنوان"):
        diacritize(BOOK, format="xml", fields="title")


@pytest.mark.parametrize(
    ("source", "prose"),
    [
        ("<w:r><w:t>ذهب الطا</w:t></w:r><w:r><w:t>لب</w:t></w:r>", ["ذهب الطالب"]),
        ("<doc>ذهب\nالولد\n\nعاد</doc>\n<doc>نعم</doc>", ["ذهب الولد", "عاد", "نعم"]),
        ("<s><w>ذهب</w> <w>الولد</w></s>", ["ذهب الولد"]),
        ("<s><w>ذهب</w><w>الولد</w></s>", ["ذهب الولد"]),
        ("<TS><source>حفظ</source><translation>ح&amp;فظ</translation></TS>", ["ح&فظ"]),
        ("", []),
    ],
)
def test_fragments_and_vocabularies(source, prose):
    assert passages(source, "xml") == prose


def test_an_external_entity_is_not_read(tmp_path):
    (tmp_path / "other.txt").write_text("كلمة", "utf-8")
    source = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]><a>ذهب &e; هنا</a>'
    assert passages(source, "xml") == ["ذهب a هنا"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("<a>\n<b>ذهب</a>", "line 2: mismatched tag.*--format"),
        ("<a>" * 100_000, "nested deeper than the limit of 1,000"),
        ('<!DOCTYPE a [<!ENTITY x "y"><!ENTITY z "&x;&x;">]><a b="&z;"/>', "out of other entities"),
    ],
    ids=["damaged", "deep", "entities"],
)
def test_xml_is_refused_by_its_cause(source, cause):
    with pytest.raises(DiacritizerError, match=cause):
        diacritize(source, format="xml")


@pytest.mark.parametrize("unit", ["<a ", "<!--", "<div>", "</", "<![", "&#"])
def test_html_that_never_ends_is_read_quickly(unit):
    start = time.process_time()
    passages(unit * 20_000, "html")
    assert time.process_time() - start < 2


def test_strip_and_score_see_only_prose():
    gold = '<p title="بَاب">كَتَبَ الْوَلَدُ</p>'
    assert strip(gold, format="html") == '<p title="بَاب">كتب الولد</p>'
    assert score(gold, "<div>كَتَبَ\nالْوَلَدَ</div>", format="html").der == 12.5


html_soup = st.lists(mixed_text | st.sampled_from(re.split("(?=<)|(?<=>)", PAGE)), max_size=10).map("".join)
xml_text = st.lists(st.sampled_from([*"ذهب لا\n\r😀é>", "&#1584;", "&amp;", "<!--ت-->", "<![CDATA[ب<]]>"])).map("".join)
xml_tree = st.recursive(
    xml_text,
    lambda children: st.builds(
        lambda name, parts: f"<{name} ن='ق'>{''.join(parts)}</{name}>",
        st.sampled_from(["p", "b", "فصل", "note", "code", "lb", "w:t", "w:p", "w:txbxContent"]),
        st.lists(children, max_size=4),
    ),
    max_leaves=10,
)


@settings(max_examples=150)
@given(st.tuples(st.just("html"), html_soup) | st.tuples(st.just("xml"), xml_tree))
def test_diacritics_land_on_their_letters_and_nowhere_else(document):
    format, source = document[0], strip(document[1])
    marked = with_fathas(source, format)
    assert marked.replace(FATHA, "").replace("&#1614;", "") == source
    assert passages(marked, format) == [re.sub("([ء-غف-ي])", "\\1" + FATHA, line) for line in passages(source, format)]
