import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from diacritizer.text.alphabet import is_mark, to_codes
from diacritizer.text.edits import Edits
from tests.documents.samples import check, chunk_sizes, joined, line_ends, prose, several, source_of, without_fathas
from tests.documents.support import passages, stretches, with_fathas

SAMPLES = {
    "front matter": "\ufeff---\nعنوان: كتاب\n---\n⟦ذهب⟧\n\n---\n⟦عاد⟧\n---\n",
    "TOML front matter": '+++\ntitle = "كتاب"\n+++\n⟦ذهب⟧',
    "a rule first": "---\n\n⟦ذهب⟧\n\n---\n",
    "code": "⟦اكتب⟧ `متغير` ⟦ثم⟧\n\n```عربي\nاطبع\n```\n\n    اطبع\n\n- ~~~\n  اطبع\n  ~~~\n",
    "maths": "⟦إن⟧ $س + ص$ ⟦عدد⟧\n\n$$\n\\text{طول}\n$$\n",
    "prices": "⟦ثمنه⟧ 5$، ⟦وثمن⟧ [⟦الآخر⟧](كتاب) 10$ ⟦فقط⟧\n\n⟦من⟧ $5 ⟦إلى و⟧$10",
    "targets": '[⟦كتاب⟧](ملفات/كتاب_(قديم).pdf "عنوان") [⟦قلم⟧](<ملف جديد>) <https://a.example/كتاب>',
    "a target with spaces": "[⟦كتاب⟧](ملفات/الدرس الأول.pdf)",
    "references": "[⟦انظر⟧][مصدر] ⟦و⟧ [مصدر] ⟦و⟧ [مصدر][] ![مصدر] [⟦قوس⟧]\n\n[مصدر]: ملفات/كتاب.pdf\n",
    "footnotes": "⟦ذهب⟧[^حاشية] ⟦الولد⟧[^أخرى]\n\n[^حاشية]: ⟦شرح\n    طويل⟧\n",
    "a footnote of one word": "⟦ذهب⟧[^1]\n\n[^1]: ⟦شرح⟧\n",
    "a definition without a blank line": "⟦ذهب⟧\n[مصدر]: ملفات/كتاب\n",
    "pictures": "![⟦ولد⟧ *⟦صغير⟧*](صور/ولد.png)",
    "links to headings": "[⟦هنا⟧](#الدرس-1)\n\n# الدرس *1*\n\n# ⟦الدرس⟧ 2\n",
    "a repeated heading": "[⟦هنا⟧](#تمرين-1)\n\n# تمرين\n\nتمرين\n===\n",
    "an encoded link": "[⟦هنا⟧][a]\n\n## 1. باب!\n\n[a]: #%D8%A8%D8%A7%D8%A8\n",
    "a link in HTML": '<a href="#باب">⟦هنا⟧</a>\n\n# باب\n',
    "a heading's own id": "[⟦هنا⟧](#باب)\n\n# ⟦باب⟧ {#باب}\n",
    "wikis": "[[صفحة]] [[صفحة|⟦نص⟧]] [[#باب|⟦هنا⟧]] [[⟦أ⟧]](كتاب)\n\n# باب\n\n> [!ملاحظة]\n> ⟦ذهب⟧",
    "GitHub": "| ⟦اسم⟧ | `س` |\n|-|-|\n| ⟦أ⟧\\|⟦ب⟧ | ~~⟦ج⟧~~ |\n\n- [x] ⟦تم⟧\n\n> [!NOTE]\n> ⟦انتبه⟧",
    "HTML blocks": '<div dir="rtl"\n title="عنوان">\n⟦ذهب⟧\n\n⟦عاد⟧\n</div>',
    "scripts and comments": "<script>\nس\n\nص\n</script>\n<!-- تعليق\n\nطويل -->\n\n⟦ذهب⟧",
    "inline HTML": '> ⟦ذهب⟧ <b\n> title="عنوان">⟦الولد⟧</b> <code>متغير</code> <!-- تعليق --> ⟦عاد⟧',
    "signs": "⟦إذا كان⟧ a<b ⟦فإن الولد ذهب و⟧ c>d \\<code> ⟦نعم⟧ &amp;#1584; & ⟦لا⟧",
    "other scripts": "😀 é \ud800 ⟦ذهب⟧",
    "empty": "",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", SAMPLES)
def test_only_prose_changes(name, line_end):
    check(SAMPLES[name].replace("\n", line_end), "md")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("ذهب الولد\nإلى البيت\n\nعاد", ["ذهب الولد إلى البيت", "عاد"]),
        ("> - ذهب\n>   الولد\n>   - عاد\n> - نام\nالطفل", ["ذهب الولد", "عاد", "نام الطفل"]),
        ("ذهب  \nعاد\\\nنام<br>قام", ["ذهب", "عاد", "نام", "قام"]),
        ("الطا**لب** [في](x)[^1] <i>ال</i>بيت\n\n[^1]: شرح", ["الطالب في البيت", "شرح"]),
        ("في ![صورة](x) البيت `x`", ["في البيت a", "صورة"]),
        ("في [البيت] رجل\n\n[البيت]: x", ["في البيت رجل"]),
        ("أ|ب\n-|-\nج|د", ["أ", "ب", "ج", "د"]),
        ("> <p>ذهب\n> الولد</p>", ["ذهب الولد"]),
    ],
)
def test_passages_are_what_a_reader_sees(source, expected):
    assert passages(source, "md") == expected


def test_entities_are_marked_as_they_came():
    assert with_fathas("&#1584;&nbsp;ب", "md") == "&#1584;&#1614;&nbsp;بَ"


def test_a_label_is_neither_stripped_nor_respelt():
    (stretch,) = stretches("[اَب] اَب\n\n[اَب]: x", "md")
    marks = np.flatnonzero(is_mark(to_codes(stretch.prose)))
    assert stretch.edited(Edits(removed=marks)) == "[اَب] اب\n\n[اَب]: x"
    assert stretch.edited(Edits(marks - 1, to_codes("أأ"), marks - 1)) == "[اَب] أَب\n\n[اَب]: x"


inline = several(
    prose
    | st.sampled_from(["*{}*", "__{}__", "~~{}~~", "[{}](ملف_(أ))", "[{}][مصدر]", "<b>{}</b>", "![{}](صورة)"]).flatmap(
        lambda form: prose.map(form.format)
    )
    | st.sampled_from(["`متغير`", "[مصدر] ⟦و⟧", "&amp;", "\\*"]),
    " ",
)
blocks = st.one_of(
    several(inline, "\n", 3),
    joined("## ", inline),
    joined("> ", several(inline, "\n> ", 3)),
    several(joined("- ", several(inline, "\n  ", 2)), "\n", 2),
    joined("| ", inline, " |\n|---|\n| ", inline, " |"),
    st.sampled_from(["```\nاطبع\n```", "<div title='عنوان'>\n⟦نص⟧\n</div>", "***"]),
)


@settings(max_examples=40)
@given(several(blocks, "\n\n"), line_ends, chunk_sizes)
def test_any_document_renders_as_it_did(body, line_end, chunk_size):
    sample = f"# عنوان ثابت\n[⟦هنا⟧](#عنوان-ثابت)\n\n{body}\n\n[مصدر]: ملفات/كتاب.pdf\n".replace("\n", line_end)
    render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
    assert without_fathas(render(check(sample, "md", chunk_size))) == render(source_of(sample))
