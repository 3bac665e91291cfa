import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diacritizer import diacritize, strip
from diacritizer.documents.markup import hide_markup
from diacritizer.text.normalization import clean
from tests.support import mixed_text


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        ('<a href="/باب" title="س > ص">ذهب</a> ال<b>ولد</b>', "ذهب الولد"),
        ("<td>ذهب</td><td>الولد&nbsp;هنا</td><!-- تعليق -->", "ذهب\nالولد هنا"),
        ('  alt="صورة" src="x.png">ذهب', "§ذهب"),
        ("href='كتاب.html'>ذهب", "§ذهب"),
        ("<script>var a = 'نص';</script>ذهب", "ذهب"),
        ("## **ذهب** [الولد](ملف.html) _هنا_", "ذهب الولد هنا"),
        ("[الولد](ملف_(قديم)_جدا) هنا", "الولد هنا"),
        ("انظر https://example.org/باب/كتاب، أو راسل علي@مثال.مصر أو example.org/باب", "انظر ، أو راسل أو"),
        (r"Dialogue: 0,0:00:01.00,0:00:02.00,Default,علي,0,0,0,,{\an8}ذهب\Nالولد", "ذهب الولد"),
        ("1,https://a.example/x,ذهب الولد", "1،،ذهب الولد"),
        ("wavs/تسجيل1.wav|ذهب الولد", "a\nذهب الولد"),
        ("ملفات/كتاب جديد.pdf", "a"),
        (r"افتح C:\مجلد جديد\ملف.docx أو /home/علي/صور أو ./صور الآن", "افتح a أو a أو a الآن"),
        (r"\includegraphics{صورة.png}\label{باب}", "§a{a}"),
        ("<كتاب>ذهب</كتاب><مؤلف>علي</مؤلف>", "ذهب\nعلي"),
        ("<w:r><w:t>ذهب الطا</w:t></w:r><w:r><w:t>لب</w:t></w:r>", "ذهب الطالب"),
        ("لديك %d من %(اسم)s و{0} و{اسم} و{{عدد}} و${ملف} و{user_name}", "لديك a من a و{0} وa وa وa وa"),
        ("{n, plural, one {كتاب} other {كتب}}", "a، a،\nكتاب}\nكتب}}"),
        ("[sound:كتاب.mp3]ذهب [img]صورة[/img]", "ذهب"),
        ("ح&فظ (&F)", "حفظ"),
        ("الم_ساعدة", "المساعدة"),
        # All of these are prose.
        ("إذا كان a<b فإن الولد ذهب و c>d", "إذا كان a§a فإن الولد ذهب و a§a"),
        ("قال <ذهب> هو/هي و/أو كم/ساعة/يوم", "قال §ذهب§ هو/هي و/أو كم/ساعة/يوم"),
        ("قوله تعالى {والفجر}", "قوله تعالى {والفجر}"),
        ("#يوم_جديد مدينة_نصر", "§يوم جديد مدينة نصر"),
        ("اسم_المستخدم", "اسم المستخدم"),
        ("الحب&الحرب", "الحب§الحرب"),
        ("زاد 5%في العام", "زاد 5%في العام"),
    ],
)
def test_what_a_reader_sees(typed, seen):
    assert clean(hide_markup(typed)) == seen + "\n"


@pytest.mark.parametrize(
    "template",
    [
        "سكنت في <color=#ff0000>بيت</color> واسع",
        'سكنت في <size=+2><link="a">بيت</link></size> واسع',
        "لن {{c1::أخرج}} اليوم",
        "لن {{c12::أخرج::verb}} اليوم",
        "إن [b]الماء[/b] بارد",
        "إن [color=red][shake]الماء[/shake][/color] بارد",
        "إن {b}الماء{/b}{w=0.5} بارد",
        r"إن \C[2]الماء\C[0] بارد",
        "إن §aالماء§r بارد",
        "إن <my-word kind=noun>الماء</my-word> بارد",
        "ح&فظ الملف",
        "الم_ساعدة",
    ],
)
def test_a_tag_leaves_the_diacritics_of_the_untagged_line(template):
    def untagged(text):
        return " ".join(re.sub(r"[^\u0621-\u0652 ]", "", text).split())

    marked = diacritize(template)
    assert strip(marked) == template
    assert untagged(marked) == diacritize(untagged(template))


def test_a_tab_ends_a_passage():
    first, second = "عاد المسافر إلى البيت", "ذهب الولد"
    assert diacritize(f"{first}\t{second}", pausal=True) == "\t".join(diacritize([first, second], pausal=True))


@given(st.lists(mixed_text, max_size=4))
def test_a_line_reads_the_same_among_others_and_keeps_its_offsets(lines):
    hidden = hide_markup("\n".join(lines))
    assert hidden == "\n".join(map(hide_markup, lines))
    assert len(hidden) == len("\n".join(lines))


@pytest.mark.parametrize("unit", ["<a ", "<a b=c ", "a/", "a.", "[", "](", "{a", "_ب", "}}", "<script>", "a@", "{ب}"])
def test_the_search_stays_quick_on_markup_that_never_ends(unit):
    start = time.process_time()
    hide_markup(unit * (20_000 // len(unit)))
    assert time.process_time() - start < 1.5
