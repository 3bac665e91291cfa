import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diacritizer.documents.reader import DocumentError
from tests.documents.samples import (
    answers_before_reading_on,
    byte_order_marks,
    check,
    chunk_sizes,
    joined,
    line_ends,
    prose,
    several,
    source_of,
    without_fathas,
)
from tests.documents.support import passages, with_fathas

SRT = "1\n00:00:01,000 --> 00:00:02,000\n"
VTT = "WEBVTT\n\n00:01.000 --> 00:02.000\n"
ASS_HEAD = """[Script Info]
; تعليق
Title: فيلم
ScriptType: v4.00+

[V4+ Styles]
Format: Name, Fontname, Fontsize
Style: عربي,خط النسخ,20

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""
DIALOGUE = "Dialogue: 0,0:00:01.00,0:00:02.00,عربي,أحمد,0,0,0,,"


def cue(format, *lines):
    if format == "ass":
        return ASS_HEAD + DIALOGUE + "\\N".join(lines) + "\n"
    return {"srt": SRT, "vtt": VTT}[format] + "\n".join(lines) + "\n"


@pytest.mark.parametrize("format", ["srt", "vtt", "ass"])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["ذهب الولد إلى", "المدرسة"], ["ذهب الولد إلى المدرسة"]),
        (["- من هناك", "- أنا"], ["- من هناك", "- أنا"]),
        (["من هناك", "\u202b–أنا"], ["من هناك", "\u202b–أنا"]),
        (["من هناك -", "أنا -"], ["من هناك -", "أنا -"]),
        (["- من هناك - أنا"], ["- من هناك", "- أنا"]),
        (["- ذهب إلى", "المدرسة"], ["- ذهب إلى المدرسة"]),
        (["{\\an8}- من", "{\\i1}- أنا"], ["- من", "- أنا"]),
    ],
)
def test_a_cue_is_one_text_for_each_speaker(format, lines, expected):
    assert passages(cue(format, *lines), format) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_srt_with_any_line_end_and_without_blank_lines(line_end):
    source = f"{SRT}ذهب إلى\nالبيت\n2\n0:00:03.5 --> 0:00:04.5 X1:5\nعاد\n\nثم نام".replace("\n", line_end)
    for size in (1, 2, None):
        assert passages(source, "srt", size) == ["ذهب إلى البيت", "عاد", "ثم نام"]


def test_srt_tags_do_not_part_a_word_and_other_brackets_are_prose():
    check(SRT + '<font face="خط النسخ">⟦الطا⟧<i>⟦لب⟧</i></font>\n⟦إذا a<b فإن c>d⟧', "srt")
    assert passages(SRT + "الطا<i>لب</i>", "srt") == ["الطالب"]


def test_webvtt_keeps_all_but_the_text():
    sample = """WEBVTT - فيلم
Language: عربي

STYLE
::cue(.أحمر) { color: red }

NOTE ملاحظة
في سطرين

REGION
id:أعلى

مقدمة
00:01.000 --> 00:02.000 region:أعلى
<v.عال أحمد علي>⟦ذهب⟧ <c.أحمر>⟦الولد⟧</c><00:01.500> &amp; <ruby>⟦عاد⟧<rt>رجع</rt></ruby>
<v سلمى>⟦نعم⟧</v> <v علي>⟦لا⟧
\x20
خاتمة
00:03.000 --> 00:04.000
\x20
⟦انتهى⟧
"""
    check(sample, "vtt")
    assert passages(source_of(sample), "vtt") == ["ذهب الولد & عاد", "نعم", "لا", "انتهى"]


def test_webvtt_entities_are_marked_as_they_came():
    assert with_fathas(VTT + "&#1584;&#x647;", "vtt") == VTT + "&#1584;&#1614;&#x647;&#x64e;"


def test_ass_keeps_styles_names_overrides_and_drawings():
    text = r"{\rعربي\fnخط}⟦ذهب, الطا⟧{تعليق}⟦لب⟧\h{\p1}m 0 0 l 5 5{\p0\pos(1,2)}⟦اليوم⟧"
    sample = f"{ASS_HEAD}{DIALOGUE}{text}\n{DIALOGUE.replace('Dialogue', 'Comment')}ملاحظة\n"
    check(sample, "ass")
    assert passages(source_of(sample), "ass") == ["ذهب, الطالب اليوم"]


def test_ass_follows_its_format_line():
    check("[Events]\nFormat: Start, End, Name, Text\nDialogue: 0:00:01.00,0:00:02.00,أحمد,⟦نعم, ذهب⟧", "ssa")


@pytest.mark.parametrize(
    ("source", "format", "message"),
    [
        ("ذهب الولد\n", "srt", "is not SRT"),
        ("ذهب الولد\n", "vtt", "is not WebVTT"),
        ("ذهب الولد\n", "ass", "is not ASS"),
        ("[Events]\nDialogue: 0,ذهب", "ass", "has 2 of 10 fields on line 2"),
    ],
)
def test_what_is_no_subtitle_is_refused(source, format, message):
    with pytest.raises(DocumentError, match=message):
        passages(source, format)


@pytest.mark.parametrize("format", ["srt", "vtt", "ass"])
def test_subtitles_stream_and_may_be_empty(format):
    assert answers_before_reading_on(cue(format, "ذهب") + "\n", format) == "ذهب\n"
    assert passages("", format) == []


def text_lines(*inline):
    return joined(st.sampled_from(["", "- "]), several(prose | st.sampled_from(inline), " "))


SUBTITLES = {
    "srt": several(joined(SRT, several(text_lines("<i>⟦في⟧</i>", '<font face="خط">', "{\\an8}"), "\n", 2), "\n\n")),
    "vtt": joined(
        "WEBVTT\n\n",
        several(
            joined(
                st.sampled_from(["", "مقدمة\n", "NOTE ملاحظة\n\n"]),
                "00:01.000 --> 00:02.000 align:start\n",
                several(text_lines("<v أحمد>", "<c.أحمر>⟦في⟧</c>", "&lt;"), "\n", 2),
                "\n\n",
            )
        ),
    ),
    "ass": joined(ASS_HEAD, several(joined(DIALOGUE, several(text_lines("{\\rعربي}", "\\h", ","), "\\N"), "\n"))),
}


@pytest.mark.parametrize("format", SUBTITLES)
@settings(max_examples=40)
@given(st.data(), byte_order_marks, line_ends, chunk_sizes)
def test_any_subtitles_keep_their_cues(format, data, mark, line_end, chunk_size):
    sample = data.draw(SUBTITLES[format])
    marked = check(mark + sample.replace("\n", line_end), format, chunk_size).lstrip("\ufeff").replace("\r", "")
    before, after = (pysubs2.SSAFile.from_string(text, format) for text in (source_of(sample), marked))
    assert len(before) > 0 and before.styles == after.styles
    assert without_fathas([event.as_dict() for event in after]) == repr([event.as_dict() for event in before])
