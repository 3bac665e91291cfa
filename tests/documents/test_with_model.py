"""Through the bundled model, each text format gives a sentence the diacritics that plain text gives it."""

import json

import pytest

import diacritizer

SENTENCE = "ذهب الولد إلى المدرسة الجديدة"
#: Each takes the sentence's two halves.
LAYOUTS = {
    "md": "> {}\n> **{}**\n\n`متغير`\n".format,
    "srt": "1\n00:00:01,000 --> 00:00:02,000\n{}\n<i>{}</i>\n".format,
    "vtt": "WEBVTT\n\nمقدمة\n00:01.000 --> 00:02.000\n<v أحمد>{}\n{}\n".format,
    "ass": "[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,عربي,,0,0,0,,{}\\N{}\n".format,
    "po": 'msgid "مصدر"\nmsgstr ""\n"{} "\n"{}"\n'.format,
    "json": lambda *halves: json.dumps({"مفتاح": " ".join(halves)}),
    "jsonl": '{{"path": "ملفات/كتاب.pdf", "text": "{} {}"}}\n'.format,
    "csv": "wavs/تسجيل1.wav|{} {}\n".format,
    "tsv": "رقم\tالنص\n1\t{} {}\n".format,
}


def laid_out(sentence, format):
    words = sentence.split()
    return LAYOUTS[format](" ".join(words[:3]), " ".join(words[3:]))


@pytest.mark.parametrize("format", LAYOUTS)
def test_a_sentence_is_marked_as_in_plain_text_and_stripped_again(format):
    source = laid_out(SENTENCE, format)
    marked = diacritizer.diacritize(source, format=format)
    assert marked == laid_out(diacritizer.diacritize(SENTENCE), format) != source
    assert diacritizer.strip(marked, format=format) == source


def test_placeholders_and_accelerators_in_a_translation():
    marked = diacritizer.diacritize('msgid "a"\nmsgstr "ح&فظ الملف %(اسم)s"\n', format="po")
    plain = diacritizer.diacritize("حفظ الملف %(اسم)s")
    assert plain.endswith(" %(اسم)s")
    assert marked == f'msgid "a"\nmsgstr "{plain[:2]}&{plain[2:]}"\n'


def test_a_heading_that_is_linked_to_stays_and_a_label_is_context():
    source = "# المقدمة\n\n[هنا](#المقدمة) في [البيت] الكبير\n\n[البيت]: بيت.md\n"
    marked = diacritizer.diacritize(source, format="md")
    here, inside, _, big = diacritizer.diacritize("هنا في البيت الكبير").split()
    assert marked == f"# المقدمة\n\n[{here}](#المقدمة) {inside} [البيت] {big}\n\n[البيت]: بيت.md\n"
