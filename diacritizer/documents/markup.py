"""Find what is not prose inside a passage: addresses, paths, placeholders, inline tags and accelerators.

These occur in every format, so the formats leave them to this one finder. No pattern crosses a line end, so a
passage reads the same alone as among others. Every repeat is bounded or anchored, so the search is linear.
"""

import html
import re
from collections.abc import Iterator
from functools import cache

from diacritizer.documents.elements import BLOCK_ELEMENTS, STYLE_ELEMENTS
from diacritizer.text.alphabet import LETTERS, MARKS
from diacritizer.text.forms import FOREIGN, LINE_ENDS

#: No span that could hold Arabic is longer, so this much context shows where a cut has fallen.
LONGEST_SPAN = 2000

_INVISIBLE = "\u200b"
_ENDS = LINE_ENDS
_LINE_START = f"(?<![^{_ENDS}\ufeff])"
_UP_TO = f"{{0,{LONGEST_SPAN}}}"
_ARABIC = f"[{LETTERS}{MARKS}]"
_NAME = rf"[\w{MARKS}.+%-]"
_HOST = rf"[\w{MARKS}-]{{1,63}}"
_XML_NAME = rf"[^\W\d][\w{MARKS}:.-]{{0,60}}"
_QUOTED = f"\"[^\"<{_ENDS}]{_UP_TO}\"|'[^'<{_ENDS}]{_UP_TO}'"
_VALUE = rf"(?:{_QUOTED}|[^\s<>\"']{{1,500}})"
# A bare word in a tag must be Latin, or the prose between `a<b` and `c>d` would pass for attributes.
_ATTRIBUTE = rf"(?:[a-z@:][\w:.@-]{{0,60}}(?:[ ]?=[ ]?{_VALUE})?|[{LETTERS}][\w{MARKS}-]{{0,60}}=(?:{_QUOTED}))"
# A comma or a bar before Arabic is the end of a table's field.
_ADDRESS = rf"(?:[^\s<>\"|,;،]|[,;](?!{_ARABIC})|،(?=_))*(?<![.,:;!?)\]؛؟»])"
_SEGMENT = rf"[\w{MARKS}.%~+@-]{{1,255}}"
_EXTENSION = r"\.(?-i:[a-z][a-z\d]{0,4}|PDF|DOCX?|JPE?G|PNG|GIF|TXT|WAV|MP[34])(?![\w-])"
_WORD_START = rf"(?<![\w{MARKS}.%~+@/\\-])"
_PATTERNS = [
    rf"(?P<code><(?P<element>script|style|code|kbd)\b[^{_ENDS}]{_UP_TO}?</(?P=element)>"
    rf"|\[(?P<bracketed>img|code)[\]=][^{_ENDS}]{_UP_TO}?\[/(?P=bracketed)\])",
    rf"<!--[^{_ENDS}]{_UP_TO}?-->|<[!?][a-z][^<>{_ENDS}]{_UP_TO}>|<!\[CDATA\[|\]\]>",
    rf"(?<![a-z\d])<v[ .][^<>{_ENDS}]{{1,80}}>",  # a subtitle's speaker
    rf"<(?P<closes>/)?(?P<tag>{_XML_NAME})(?:={_VALUE})?(?:[ \t]+{_ATTRIBUTE}){{0,60}}[ \t]*/?>",
    r"<\#[\da-f]{3,8}>|</?\d{0,2}>|<[\d:.]{9,12}>",  # a colour, a numbered tag, a karaoke time
    r"(?P<entity>&(?:[a-z]{2,8}|\#\d{1,7}|\#x[\da-f]{1,6});)",
    rf"(?<![\w-])[a-z][a-z-]{{0,30}}=(?:{_QUOTED})",  # an attribute of a tag that began on an earlier line
    # Addresses.
    rf"(?:(?<![a-z])[a-z]{{2,10}}://|www\.|mailto:){_ADDRESS}",
    rf"(?<!{_NAME}){_NAME}{{1,64}}@{_HOST}(?:\.{_HOST})+",
    rf"(?<!{_NAME})(?:{_HOST}\.){{1,5}}(?:[a-z]{{2,6}}/{_ADDRESS}|(?:com|org|net|edu|gov)\b)",
    # Paths. A slash between two Arabic words is prose, so a path needs an extension, a root or a Latin folder.
    rf"(?P<path>(?:(?<![a-z])[a-z]:[\\/]|{_LINE_START}(?:/?{_SEGMENT}[\\/]))[\w{MARKS} \\/()-]{{1,255}}{_EXTENSION}"
    rf"|{_WORD_START}[\\/]{{0,2}}(?:{_SEGMENT}[\\/]){{0,20}}{_SEGMENT}{_EXTENSION}"
    rf"|{_WORD_START}(?:[a-z]:[\\/]|(?:~|\.\.?)/|\\\\|(?:[a-z]\w{{0,60}})?/{_SEGMENT}/){_SEGMENT}(?:[\\/]{_SEGMENT})*)",
    # Markdown: the start of a link, its target, and headings, lists and quotes.
    rf"!?\[(?=[^\[\]{_ENDS}]{_UP_TO}\]\()",
    rf"\]\((?:[^(){_ENDS}]|\([^(){_ENDS}]{{0,200}}\)){_UP_TO}\)",
    rf"{_LINE_START}[ \t]*(?:(?:\#{{1,6}}|[-+*]|\d{{1,3}}\.)[ \t]|>[ \t]?)+",
    # Flash cards: a cloze with its hint, and a sound.
    rf"\{{\{{c\d{{1,3}}::|(?P<cloze_end>(?:::[^{{}}{_ENDS}]{{0,200}})?\}}\}})|\[sound:[^\[\]{_ENDS}]{{1,255}}\]",
    # Games and forums: BBCode, Ren'Py, RPG Maker, Minecraft and a terminal's colours.
    rf"\[(?P<bbcode>/?[a-z]\w{{0,30}})(?P<setting>(?: [a-z_]+)?=[^\[\]{_ENDS}]{{1,500}})?\]",
    rf"\{{(?:/[a-z]{{0,10}}|[biuswp]|nw|fast|plain|rb|rt|[a-z]{{1,12}}=[^{{}}{_ENDS}]{{1,255}})\}}",
    r"\\[a-z]\[\d{1,4}\]|§[\da-fk-or]|\x1b\[[\d;]{0,20}m",
    # Subtitles: a style, and a cue's fields.
    rf"\{{\\[^{{}}{_ENDS}]{_UP_TO}\}}|{_LINE_START}Dialogue:(?:[^,{_ENDS}]{{0,80}},){{9}}",
    rf"\\(?:label|(?:eq|page)?ref|cite[pt]?|input|include|url|href)\{{[^{{}}{_ENDS}]{{1,255}}\}}",  # LaTeX's keys
    r"(?P<escape>\\[nrth])",  # a written line break
    # Placeholders. The forms of a plural message are prose.
    r"(?P<plural>(?:(?<![a-z])(?:zero|one|two|few|many|other|male|female)|=\d{1,3}) ?\{)",
    rf"(?P<placeholder>%(?:\([\w{MARKS}]{{1,60}}\)|\d\$)?[-+0#]?\d?(?:\.\d)?l?[sdif@](?![a-z])"
    rf"|[$%#]\{{[^{{}}{_ENDS}]{{1,100}}\}}|\{{\{{ ?[\w{MARKS}#/^.:|-]{{1,100}} ?\}}\}}|\{{%[^{{}}{_ENDS}]{{1,500}}%\}}"
    rf"|\{{\w{{1,60}}(?=, ?(?:plural|select|number|date))|(?<!\w)%[^\W\d]\w{{0,60}}%)",
    r"(?P<braces>(?<![a-z])\{(?:[^\W\d][\w.]{0,60}(?:![rsa])?(?::[\w.,<>^+%-]{1,10})?)\})",
    # A menu's accelerator.
    rf"\([&_][a-z{LETTERS}]\)|(?P<accelerator>[&_](?=[{LETTERS}]))",
]
# Much quicker than the search above, and most lines of prose hold none of these.
_SUSPECT = re.compile(r"[a-zA-Z<&@\]_§\\]|[/{%][^\s\d]|\{\{")
_SUSPECT_START = re.compile(r"\ufeff?[ \t]*[-#+*>\d]")
_LINE = re.compile(f"[^{_ENDS}]+")

_INLINE_TAGS = STYLE_ELEMENTS | {"a", "v", "code"}
_BREAKING_TAGS = BLOCK_ELEMENTS | {"w:p", "w:tab", "w:br"}
#: Books of exegesis put the words of the Quran in braces, even one at a time.
_QUOTES_IN_BRACES = re.compile(rf"تعالى|قوله|سبحانه|عز وجل|سورة|الآية|\}} ?:? ?(?:أي|يعني)|\{{ ?{_ARABIC}+ {_ARABIC}")
_MARK = re.compile(f"[{MARKS}]")
_LONGEST_LABEL = 60


def hide_markup(text: str) -> str:
    r"""The text as a reader sees it, at the same offsets: markup becomes an invisible character, which no model reads.

    >>> hide_markup("<p>a&nbsp;<b>").replace("\u200b", "_")
    '\n__a\xa0________'
    """
    parts, done = [], 0
    for start, end, seen in find_markup(text):
        parts += [text[done:start], seen.ljust(end - start, _INVISIBLE)]
        done = end
    return "".join([*parts, text[done:]])


def find_markup(text: str) -> Iterator[tuple[int, int, str]]:
    """Each span's start and end, and the character (or nothing) that a reader sees in its place."""
    for line in _LINE.finditer(text):
        if _SUSPECT_START.match(line[0]) or _SUSPECT.search(line[0]):
            passage = _Passage(line[0])
            for match in _markup().finditer(line[0]):
                if (seen := passage.seen(match)) is not None:
                    yield line.start() + match.start(), line.start() + match.end(), seen


@cache
def _markup() -> re.Pattern[str]:
    """Compiling takes longer than diacritizing a sentence, and most text never needs it."""
    return re.compile("|".join(_PATTERNS), re.IGNORECASE)


class _Passage:
    """Decides what each match of one passage reads as. Some are markup only beside others."""

    def __init__(self, text: str) -> None:
        self._text = text
        #: Where the last end tag of an element that is not known to be inline ended.
        self._item_end = -1

    def seen(self, match: re.Match[str]) -> str | None:
        """None if the match is prose after all."""
        kind = match.lastgroup
        if kind == "tag":
            return self._tag(match)
        if kind == "entity":
            character = html.unescape(match[0])[:1]
            # A letter written as an entity has no place for a diacritic.
            return FOREIGN if character.isalpha() else "" if "\u0610" <= character <= "\u08ff" else character
        if kind == "bbcode":
            name = match["bbcode"]
            is_tag = name[0] == "/" or name.lower() in STYLE_ELEMENTS or f"[/{name}]" in self._around(match)
            return "" if is_tag else "\n" if name.lower() in BLOCK_ELEMENTS else FOREIGN if "_" in name else None
        if kind == "braces":
            is_one_word = match[0][1:-1].isalpha() and not match[0].isascii()
            return None if is_one_word and _QUOTES_IN_BRACES.search(_MARK.sub("", self._around(match))) else FOREIGN
        if kind == "path" and match[0].isascii():
            return None
        if kind == "cloze_end":
            return "" if "{{c" in self._around(match) else None
        if kind == "accelerator":
            return "" if self._is_accelerator(match.start()) else None
        return {"code": " ", "escape": " ", "plural": "\n", "path": FOREIGN, "placeholder": FOREIGN}.get(kind or "", "")

    def _around(self, match: re.Match[str]) -> str:
        return self._text[max(0, match.start() - LONGEST_SPAN // 4) : match.end() + LONGEST_SPAN // 4]

    def _tag(self, match: re.Match[str]) -> str | None:
        name = match["tag"].lower()
        if name in _BREAKING_TAGS:
            return "\n"
        if name in _INLINE_TAGS or name.startswith("w:"):
            return ""
        # An Arabic word between angle brackets may be a quotation, unless it is closed or has a line to itself.
        if not name.isascii() and match[0] == f"<{match['tag']}>":
            around = self._around(match)
            if f"</{match['tag']}>" not in around and around.strip() != match[0]:
                return None
        if match["closes"]:
            self._item_end = match.end()
        # Two elements with nothing between them are two fields, and not one word.
        return "\n" if match.start() == self._item_end else " " if match[0].endswith("/>") else ""

    def _is_accelerator(self, place: int) -> bool:
        """An `&` or `_` inside a word, and not between two words."""
        before = _MARK.sub("", self._text[max(0, place - 4) : place])
        after = _MARK.sub("", self._text[place + 1 : place + 10])
        if before.endswith(("ة", "ى")) or (before[-1:].isalpha() and re.match(f"ال[{LETTERS}]{{2}}", after)):
            return False
        if self._text[place] == "&":
            return True
        label = _MARK.sub("", self._text[: 4 * _LONGEST_LABEL])
        return len(label) <= _LONGEST_LABEL and label.count("_") == 1 and "#" not in label and "@" not in label
