import io
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diacritizer import Diacritizer, diacritize, strip
from diacritizer.corpus.evaluation import fadel_dev, modern_dev
from diacritizer.documents.plain import prose_of
from tests.documents.support import passages, stretches
from tests.support import ROOT, mixed_text, needs_corpora

PARAGRAPH = (
    "أعلنت وزارة التعليم صباح اليوم نتائج الامتحانات النهائية لطلاب المرحلة الثانوية في جميع المحافظات. وقال الوزير إن "
    "نسبة النجاح ارتفعت مقارنة بالعام الماضي، وإن أبواب الجامعات ستفتح أمام الناجحين مطلع الشهر القادم."
)
APART = {
    "verse": """قفا نبك من ذكرى حبيب ومنزل بسقط اللوى بين الدخول فحومل
فتوضح فالمقراة لم يعف رسمها لما نسجتها من جنوب وشمأل
ترى بعر الآرام في عرصاتها وقيعانها كأنه حب فلفل.""",
    "verse with halves": """على قدر أهل العزم تأتي العزائم *** وتأتي على قدر الكرام المكارم
إذا غامرت في شرف مروم *** فلا تقنع بما دون النجوم.""",
    "half a verse a line": """أراك عصي الدمع شيمتك الصبر
أما للهوى نهي عليك ولا أمر
بلى أنا مشتاق وعندي لوعة
ولكن مثلي لا يذاع له سر""",
    "list": """- اغسل يديك جيدا قبل تناول الطعام وبعده
- نظف أسنانك مرتين كل يوم بالفرشاة
3. نم مبكرا.""",
    "sentences": """ذهب الولد إلى المدرسة في الصباح الباكر.
عاد المسافر إلى بيته بعد غياب طويل جدا.
نام الطفل.""",
    "sentences without stops": """ذهب الولد إلى المدرسة في الصباح الباكر
عاد المسافر إلى بيته بعد غياب طويل
قرأت البنت قصة جميلة قبل موعد النوم
زرع الفلاح القمح في أرضه الواسعة""",
    "fields": "1\tذهب الولد إلى المدرسة في الصباح الباكر مع\n2\tأخيه.",
    "table": "الاسم الكامل للطالب     الصف الدراسي الحالي\nعلي حسن     الأول.",
    "title": "نتائج الامتحانات النهائية\n" + PARAGRAPH,
}


@pytest.mark.parametrize("width", [36, 42, 60, 72, 80, 120])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_wrapped_paragraph_is_one_passage(width, line_end):
    wrapped = line_end.join(textwrap.wrap(PARAGRAPH, width)) + line_end
    assert passages(wrapped + line_end + wrapped, "text") == [PARAGRAPH] * 2


def test_paragraphs_with_no_blank_line_between_them():
    paragraphs = [PARAGRAPH, "نتائج الامتحانات", PARAGRAPH.partition(". ")[2], "وانتهى المؤتمر."]
    assert passages("\n".join(textwrap.fill(paragraph, 60) for paragraph in paragraphs), "text") == paragraphs


@pytest.mark.parametrize(("first", "rest"), [("    ", ""), ("  ", "  "), ("> ", "> "), ("- ", "  ")])
def test_indented_and_quoted_paragraphs_and_long_items(first, rest):
    wrapped = textwrap.fill(PARAGRAPH, 50, initial_indent=first, subsequent_indent=rest)
    assert passages(wrapped, "text") == [(first + PARAGRAPH).strip()]


def test_a_paragraph_in_which_one_line_was_edited():
    wrapped = textwrap.fill(PARAGRAPH, 50).replace("نسبة النجاح", "نسبة النجاح في المدارس الحكومية")
    assert "الحكومية" in wrapped and passages(wrapped, "text") == [" ".join(wrapped.split())]


def test_a_paragraph_that_was_wrapped_with_its_diacritics():
    assert passages(strip(textwrap.fill(diacritize(PARAGRAPH), 90)), "text") == [PARAGRAPH]


@pytest.mark.parametrize("text", APART.values(), ids=APART)
def test_lines_that_stay_apart_even_after_a_wrapped_paragraph(text):
    assert prose_of(text, None) == text
    assert prose_of(textwrap.fill(PARAGRAPH, 42) + "\n\n" + text, None).endswith("\n\n" + text)


def test_wrapped_text_gets_the_diacritics_of_the_unwrapped_and_no_pause_at_a_wrap():
    wrapped, whole = textwrap.fill(PARAGRAPH, 42), diacritize(PARAGRAPH, pausal=True)
    tool = Diacritizer(pausal=True)
    assert tool(wrapped).replace("\n", " ") == whole
    assert tool([wrapped, "نعم"])[0] == "".join(tool.stream(io.StringIO(wrapped))) == tool(wrapped)
    assert tool.analyze(wrapped).marked == tool(wrapped)
    apart = "\n".join(tool(wrapped.splitlines()))
    assert tool(wrapped, wrapped=False) == "".join(tool.stream(iter(wrapped))) == apart != tool(wrapped)


def test_wrapped_joins_any_paragraph_but_not_a_list():
    assert passages("ذهب\nالولد.\nعاد\n\nنعم\n- أول\n- ثان", "text", wrapped=True) == [
        "ذهب الولد. عاد",
        "نعم",
        "- أول",
        "- ثان",
    ]


def joined_share(lines):
    text = strip("\n".join(lines))
    return 1 - prose_of(text, None).count("\n") / text.count("\n")


def test_the_everyday_dev_set_is_not_taken_for_wrapped_text():
    assert joined_share((ROOT / "corpora/everyday/dev.txt").read_text("utf-8").splitlines()) == 0


@needs_corpora
@pytest.mark.parametrize("dev", [fadel_dev, modern_dev])
def test_the_dev_sets_are_not_taken_for_wrapped_text(dev):
    assert joined_share(dev()) == 0


@settings(max_examples=60)
@given(
    st.lists(mixed_text | st.sampled_from([*APART.values(), textwrap.fill(PARAGRAPH, 42), "\r\n", "\n\n"])).map(
        "".join
    ),
    st.integers(1, 90),
    st.sampled_from([None, True, False]),
)
def test_the_prose_does_not_depend_on_the_chunks(text, size, wrapped):
    prose = "".join(stretch.prose for stretch in stretches(text, "text", size, wrapped=wrapped))
    assert prose == prose_of(text, wrapped)
    assert all(after in (before, " ") for before, after in zip(text, prose, strict=True))


def test_a_long_line_comes_in_bounded_stretches():
    assert max(len(stretch.source) for stretch in stretches("ذهب الولد " * 100_000, "text", 70_001)) <= 30_000


def test_a_cut_in_a_long_line_breaks_no_tag_and_makes_no_pause():
    unit = 'ذهب <a title="عنوان طويل جدا لهذا الرابط">الولد</a> '
    marked = diacritize(unit * 1300, pausal=True)
    assert marked.count('"عنوان طويل جدا لهذا الرابط"') == 1300
    assert marked.count("دْ<") == 1
