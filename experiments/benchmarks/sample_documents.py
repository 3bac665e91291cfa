"""The same paragraphs as a file of each format, laid out as that format's usual writers do."""

import csv
import html
import io
import json
import zipfile
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from diacritizer.files import join_lines
from diacritizer.text.marks import strip

Paragraphs = Sequence[str]
#: Word starts a new run wherever text was edited, also inside a word.
_LETTERS_A_RUN = 25
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_RUN_STYLE = '<w:rPr><w:rFonts w:hint="cs"/><w:rtl/><w:lang w:bidi="ar-SA"/></w:rPr>'
_PARAGRAPHS_A_CHAPTER = 100


def wrap(paragraph: str, width: int) -> list[str]:
    """Greedy wrapping in which diacritics take no room, so that a gold text and its input break alike."""
    lines: list[str] = []
    for word in paragraph.split():
        if lines and len(strip(lines[-1] + word)) < width:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return lines


def wrapped_text(paragraphs: Paragraphs, width: int, separator: str = "\n\n") -> str:
    return separator.join("\n".join(wrap(paragraph, width)) for paragraph in paragraphs) + "\n"


def _emphasized(paragraph: str, opening: str, closing: str) -> str:
    """Wrapped, with every tenth word of letters between the two signs."""
    numbers = count()
    return "\n".join(
        " ".join(
            opening + word + closing if strip(word).isalpha() and next(numbers) % 10 == 9 else word
            for word in line.split()
        )
        for line in wrap(paragraph, 72)
    )


def _html(paragraphs: Paragraphs) -> str:
    body = join_lines(f"<p>{_emphasized(html.escape(text, quote=False), '<b>', '</b>')}</p>" for text in paragraphs)
    return f'<html xmlns="http://www.w3.org/1999/xhtml" dir="rtl"><body>\n{body}</body></html>\n'


def _markdown(paragraphs: Paragraphs) -> str:
    return join_lines(_emphasized(paragraph, "**", "**") + "\n" for paragraph in paragraphs)


def _cues(paragraphs: Paragraphs, line_end: str) -> Iterator[tuple[int, str, str]]:
    """A cue for each paragraph, so that every format is given the same context."""
    for number, paragraph in enumerate(paragraphs, 1):
        yield number, f"{number // 3600}:{number // 60 % 60:02}:{number % 60:02}", line_end.join(wrap(paragraph, 42))


def _srt(paragraphs: Paragraphs) -> str:
    return "".join(f"{number}\n0{at},000 --> 0{at},900\n{text}\n\n" for number, at, text in _cues(paragraphs, "\n"))


def _vtt(paragraphs: Paragraphs) -> str:
    return "WEBVTT\n\n" + "".join(f"0{at}.000 --> 0{at}.900\n{text}\n\n" for _, at, text in _cues(paragraphs, "\n"))


def _ass(paragraphs: Paragraphs) -> str:
    # Braces would hide their text. The Quran's brackets are read as the same.
    paragraphs = [paragraph.replace("{", "﴿").replace("}", "﴾") for paragraph in paragraphs]
    head = (
        "[Script Info]\n\n[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    )
    return head + join_lines(
        f"Dialogue: 0,{at}.00,{at}.90,Default,,0,0,0,,{text}" for _, at, text in _cues(paragraphs, r"\N")
    )


def _po(paragraphs: Paragraphs) -> str:
    return "".join(
        f'msgid "message {number}"\nmsgstr ""\n'
        + join_lines(json.dumps(line + " ", ensure_ascii=False) for line in wrap(paragraph, 72))
        + "\n"
        for number, paragraph in enumerate(paragraphs)
    )


def _records(paragraphs: Paragraphs) -> list[dict[str, str]]:
    return [{"audio": f"wavs/{number}.wav", "text": paragraph} for number, paragraph in enumerate(paragraphs)]


def _table(paragraphs: Paragraphs, delimiter: str) -> str:
    table = io.StringIO()
    writer = csv.DictWriter(table, ["audio", "text"], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(_records(paragraphs))
    return table.getvalue()


def _zip(parts: dict[str, str]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


def _docx(paragraphs: Paragraphs) -> bytes:
    """Only the part that holds the prose."""

    def runs(text: str) -> Iterator[str]:
        for start in range(0, len(text), _LETTERS_A_RUN):
            run = html.escape(text[start : start + _LETTERS_A_RUN], quote=False)
            yield f'<w:r>{_RUN_STYLE}<w:t xml:space="preserve">{run}</w:t></w:r>'

    body = "".join(f"<w:p><w:pPr><w:bidi/></w:pPr>{''.join(runs(paragraph))}</w:p>" for paragraph in paragraphs)
    return _zip({"word/document.xml": f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>'})


def _epub(paragraphs: Paragraphs) -> bytes:
    starts = range(0, len(paragraphs), _PARAGRAPHS_A_CHAPTER)
    chapters = {f"{start}.xhtml": _html(paragraphs[start : start + _PARAGRAPHS_A_CHAPTER]) for start in starts}
    items = "".join(f'<item href="{name}" media-type="application/xhtml+xml"/>' for name in chapters)
    container = '<container><rootfile full-path="book.opf"/></container>'
    return _zip({"META-INF/container.xml": container, "book.opf": f"<package>{items}</package>", **chapters})


#: By the file's name. JSON is escaped, as `json.dumps` leaves it.
WRITERS: dict[str, Callable[[Paragraphs], str | bytes]] = {
    "plain.txt": join_lines,
    "wrapped.txt": lambda paragraphs: wrapped_text(paragraphs, 60),
    "word.docx": _docx,
    "book.epub": _epub,
    "page.html": _html,
    "page.xml": _html,
    "page.md": _markdown,
    "cues.srt": _srt,
    "cues.vtt": _vtt,
    "cues.ass": _ass,
    "messages.po": _po,
    "records.json": lambda paragraphs: json.dumps(_records(paragraphs), indent=2),
    "records.jsonl": lambda paragraphs: join_lines(map(json.dumps, _records(paragraphs))),
    "table.csv": lambda paragraphs: _table(paragraphs, ","),
    "table.tsv": lambda paragraphs: _table(paragraphs, "\t"),
}


def as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
