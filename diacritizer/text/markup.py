"""Find what is markup or an address, and not prose.

No pattern crosses a line end, so a line reads the same alone as among others. Every repeat is bounded
or anchored, so the search is linear.
"""

import html
import re
from collections.abc import Iterator

from diacritizer.text.forms import LINE_ENDS

#: No span that could hold Arabic is longer, so this much context shows where a cut has fallen.
LONGEST_SPAN = 2000

_ENDS = LINE_ENDS
_LINE_START = f"(?<![^{_ENDS}\ufeff])"
_UP_TO = f"{{0,{LONGEST_SPAN}}}"
_NAME = r"[\w\u064b-\u0652.+%-]"
_HOST = r"[\w\u064b-\u0652-]{1,63}"
_QUOTED = f"\"[^\"<{_ENDS}]*\"|'[^'<{_ENDS}]*'"
_MARKUP = re.compile(
    rf"""
      (?P<code><(?P<element>script|style)\b[^{_ENDS}]{_UP_TO}?</(?P=element)>)
    | <!--[^{_ENDS}]{_UP_TO}?-->
    | <[/!?]?(?P<tag>[a-z][\w:-]{{0,30}})(?:[ \t/](?:=(?:{_QUOTED})|[^<>={_ENDS}]|=(?!{_QUOTED})){_UP_TO})?>
    | (?P<entity>&(?:[a-z]{{2,8}}|\#\d{{1,7}}|\#x[\da-f]{{1,6}});)
    | (?<![\w-])[a-z][a-z-]{{0,30}}="[^"{_ENDS}]{_UP_TO}"     # an attribute of a tag that began on an earlier line
    | (?:(?<![a-z])[a-z]{{2,10}}://|www\.|mailto:)[^\s<>"]*[^\s<>".,:;!?)\]،؛؟»]
    | (?<!{_NAME}){_NAME}{{1,64}}@{_HOST}(?:\.{_HOST})+
    | (?<!{_NAME})(?:{_HOST}\.){{1,5}}(?:[a-z]{{2,6}}/[^\s<>"]*|(?:com|org|net|edu|gov)\b)
    | !?\[(?=[^\[\]{_ENDS}]{_UP_TO}\]\()                      # Markdown: the start of a link,
    | \]\([^(){_ENDS}]{_UP_TO}\)                              # its target,
    | {_LINE_START}[ \t]*(?:(?:\#{{1,6}}|[-+*]|\d{{1,3}}\.)[ \t]|>[ \t]?)+   # headings, lists and quotes
    | \{{\\[^{{}}{_ENDS}]{_UP_TO}\}}                          # subtitles: a style,
    | {_LINE_START}Dialogue:(?:[^,{_ENDS}]{{0,80}},){{9}}     # a cue's fields,
    | (?P<escape>\\[nrth])                                    # a written line break
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Much quicker than the search above, and most lines of prose hold none of these.
_SUSPECT_LINE = re.compile(f"{_LINE_START}(?:[ \t]*[-#+*>\\d]|[^{_ENDS}a-zA-Z<&@\\]]*[a-zA-Z<&@\\]])[^{_ENDS}]*")
_INLINE_TAGS = frozenset(
    [
        "a",
        "abbr",
        "b",
        "bdi",
        "bdo",
        "big",
        "c",
        "cite",
        "code",
        "del",
        "em",
        "font",
        "i",
        "ins",
        "mark",
        "q",
        "s",
        "small",
        "span",
        "strong",
        "sub",
        "sup",
        "u",
        "v",
        "wbr",
    ]
)


def find_markup(text: str) -> Iterator[tuple[int, int, str]]:
    """Each span's start and end, and the character (or nothing) that a reader sees in its place.

    >>> list(find_markup("<p>a&nbsp;<b>"))
    [(0, 3, '\\n'), (4, 10, '\\xa0'), (10, 13, '')]
    """
    for line in _SUSPECT_LINE.finditer(text):
        for found in _MARKUP.finditer(text, *line.span()):
            if found["entity"]:
                seen = html.unescape(found["entity"])[:1]
            elif found["tag"]:
                seen = "" if found["tag"].lower() in _INLINE_TAGS else "\n"
            else:
                seen = " " if found["escape"] or found["code"] else ""
            yield found.start(), found.end(), seen
