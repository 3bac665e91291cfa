import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diacritizer import Diacritizer, DiacritizerError, diacritize, strip
from diacritizer.documents import archives
from diacritizer.documents.passages import edits_between, read_passages, write_passages
from tests.documents.support import unzipped, zipped

SENTENCE = "ذهب الطالب إلى المدرسة"


def word_part(root, body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return f'<?xml version="1.0" encoding="UTF-8"?>\r\n<w:{root} xmlns:w="{namespace}">{body}</w:{root}>'


def runs(*texts):
    return "".join(f'<w:r><w:rPr><w:b/></w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>' for text in texts)


def paragraph(*texts):
    return f"<w:p>{runs(*texts)}</w:p>"


BODY = (
    f'<w:p><w:pPr><w:pStyle w:val="عنوان"/></w:pPr>{runs("ذهب الطا")}<w:proofErr/>{runs("لب")}'
    f"<w:r><w:pict><w:txbxContent>{paragraph('صندوق')}</w:txbxContent></w:pict></w:r>"
    f"<w:del><w:r><w:delText> محذوف</w:delText></w:r></w:del><w:moveFrom>{runs(' منقول')}</w:moveFrom>"
    f'<w:ins w:author="علي">{runs(" إلى")}</w:ins><w:r><w:instrText>REF مرجع</w:instrText></w:r>'
    f"{runs(' المدرسة')}</w:p>"
    f"<w:tbl><w:tr><w:tc>{paragraph('خلية')}</w:tc><w:tc>{paragraph('أخرى')}</w:tc></w:tr></w:tbl>"
    f'<w:p>{runs("اكتب ")}<w:r><w:rPr><w:rStyle w:val="VerbatimChar"/></w:rPr><w:t>اطبع</w:t></w:r>{runs(" هنا")}'
    "<w:r><w:tab/><w:t>بعد</w:t></w:r></w:p>"
)
DOCX = {
    "[Content_Types].xml": "<Types/>",
    "word/header1.xml": word_part("hdr", paragraph("رأس")).encode("utf-16"),
    "word/document.xml": word_part("document", BODY),
    "word/footnotes.xml": word_part("footnotes", paragraph("حاشية")),
    "word/styles.xml": word_part("styles", '<w:name w:val="عنوان"/>'),
    "docProps/core.xml": "<title>كتاب</title>",
    "word/media/صورة.png": bytes(range(256)),
}
EPUB = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
    "book/content.opf": """<package><title>كتاب</title><item id="b" href="b.xhtml" media-type="application/xhtml+xml"/>
        <item id="a" href="text/%D9%81%D8%B5%D9%84.xhtml" media-type="application/xhtml+xml"/>
        <item id="toc" href="toc.ncx" media-type="application/x-dtbncx+xml"/>
        <item id="css" href="a.css" media-type="text/css"/><itemref idref="a"/><itemref idref="b"/></package>""",
    "book/b.xhtml": '<html><script src="a.js"/><a href="text/فصل.xhtml#باب">رجوع</a></html>',
    "book/text/فصل.xhtml": '<html><p id="باب">ذهب الطا<i>لب</i>\nإلى المدرسة</p></html>',
    "book/toc.ncx": '<ncx><text>الفصل</text><content src="text/فصل.xhtml"/></ncx>',
    "book/a.css": ".صنف {}",
}


@pytest.mark.parametrize(
    ("name", "parts", "prose", "changed"),
    [
        ("a.docx", DOCX, ["صندوق", "خلية", "أخرى", "اكتب a هنا", "بعد", "رأس", "حاشية"], 3),
        ("a.epub", EPUB, ["رجوع", "الفصل"], 3),
    ],
)
def test_only_the_prose_of_an_archive_changes(tmp_path, name, parts, prose, changed):
    path, content = tmp_path / name, zipped(parts)
    assert read_passages(content, name) == [SENTENCE, *prose]
    path.write_bytes(content)
    Diacritizer().diacritize_file(path, path)
    marked = path.read_bytes()
    assert read_passages(marked, name) == diacritize([SENTENCE, *prose])
    assert (
        sum(
            before != after for before, after in zip(*(unzipped(one).items() for one in (content, marked)), strict=True)
        )
        == changed
    )
    assert unzipped(write_passages(marked, name, [SENTENCE, *prose])) == unzipped(content)
    assert write_passages(content, name, diacritize([SENTENCE, *prose])) == marked


def test_an_epub_still_begins_with_its_unpacked_mimetype():
    content = zipped(EPUB)
    assert write_passages(content, "a.epub", read_passages(content, "a.epub"))[30:58] == b"mimetypeapplication/epub+zip"


def test_names_in_utf8_that_do_not_say_so():
    content = zipped({name.replace("فصل", "zzzzzz"): part for name, part in EPUB.items()})
    assert read_passages(content.replace(b"zzzzzz", "فصل".encode()), "a.epub")[0] == SENTENCE


@settings(max_examples=40)
@given(st.sets(st.integers(1, len(SENTENCE) - 1)), st.booleans())
def test_a_sentence_gets_the_same_diacritics_however_it_is_split(cuts, is_word):
    bounds = [0, *sorted(cuts), None]
    pieces = [SENTENCE[start:end] for start, end in zip(bounds, bounds[1:], strict=False)]
    if is_word:
        name, part, parts, source = "a.docx", "word/document.xml", DOCX, word_part("document", paragraph(*pieces))
    else:
        name, part, parts, source = "a.epub", "book/text/فصل.xhtml", EPUB, "<span>" + "</span><span>".join(pieces)
    content = zipped(parts | {part: source})
    marked = write_passages(content, name, diacritize(read_passages(content, name)))
    assert read_passages(marked, name)[0] == diacritize(SENTENCE)
    assert strip(unzipped(marked)[part].decode()) == source


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", zipped(DOCX)[:-300], "damaged"),
        ("a.docx", b"", "damaged"),
        ("a.docx", zipped(DOCX, zipfile.ZIP_STORED).replace(b"proofErr", b"proofxxx"), "damaged"),
        (
            "a.docx",
            zipped(DOCX | {"word/footnotes.xml": word_part("footnotes", "<w:p>")}),
            "footnotes.xml.*well-formed",
        ),
        ("a.docx", zipped(EPUB), "not a Word document"),
        ("a.docx", zipped(DOCX | {"zeros": bytes(30_000_000)}), "unpacks to more than the limit"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1", "old Office.*password"),
        ("a.docx", b"{\\rtf1", "RTF"),
        ("a.epub", zipped(DOCX), "not an EPUB"),
        ("a.epub", zipped(EPUB | {"META-INF/encryption.xml": '<CipherReference URI="book/b.xhtml"/>'}), "DRM"),
        ("a.epub", zipped(EPUB | {"book/b.xhtml": "باب".encode("cp1256")}), "b.xhtml.*UTF-8"),
        ("a.txt", zipped(DOCX), "zip archive.*docx"),
        ("a.odt", zipped(DOCX), "OpenDocument.*docx"),
        ("a.pdf", b"%PDF-1.7", "PDF"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1", "old Office.*docx"),
        ("a.doc", b"{\\rtf1 \\'c7}", "RTF.*docx"),
        ("a.tex", "\\includegraphics{صورة.png}".encode(), "LaTeX.*--format text"),
        ("paper", b"% notes\n\\documentclass{book}", "LaTeX"),
        ("a.py", "اسم = 1".encode(), "program.*--format text"),
        ("run", b"#!/bin/sh\n", "program"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(name, content, cause):
    with pytest.raises(DiacritizerError, match=f"^{name} .*{cause}"):
        read_passages(content, name)


@pytest.mark.parametrize("limit", ["MOST_PARTS", "LARGEST_ARCHIVE", "LONGEST_SOURCE"])
def test_each_limit_is_named(monkeypatch, limit):
    monkeypatch.setattr(archives, limit, 5)
    with pytest.raises(DiacritizerError, match="limit of 5"):
        read_passages(zipped(DOCX), "a.docx")


@settings(max_examples=150)
@given(st.sampled_from([("a.docx", zipped(DOCX)), ("a.epub", zipped(EPUB))]), st.integers(0, 1800), st.integers(0, 255))
def test_a_damaged_byte_gives_a_message_or_an_archive_that_opens(document, place, byte):
    name, content = document[0], bytearray(document[1])
    content[-place % len(content)] = byte
    try:
        result = write_passages(bytes(content), name, read_passages(bytes(content), name))
    except DiacritizerError as error:
        assert str(error).startswith(name)
    else:
        assert zipfile.ZipFile(io.BytesIO(result)).testzip() is None


marks = st.text("َُّ", max_size=2)


@given(marks, marks, st.lists(st.tuples(st.sampled_from(["بب", "اأ", "هة", "  "]), marks, marks), max_size=6))
def test_the_edits_between_two_readings(first, second, characters):
    before = first + "".join(pair[0] + old for pair, old, _ in characters)
    after = second + "".join(pair[1] + new for pair, _, new in characters)
    assert edits_between(before, after).apply(before) == after
    assert not len(edits_between(before, before).offsets) and not len(edits_between(before, before).removed)


@pytest.mark.parametrize("changed", [["ذهب<"], ["ذهب الولد"], ["ذه<"], [], ["ذهب", "ذهب"]])
def test_passages_may_change_only_in_diacritics_and_letters(changed):
    with pytest.raises(DiacritizerError):
        write_passages("<p>ذهب</p>".encode(), "a.html", changed)
