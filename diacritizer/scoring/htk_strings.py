"""HTK's quoting of labels and names, as the HTK Book gives it under "Strings and Names"."""

import re

#: A pattern for one string: in either kind of quotes, or up to white space. A backslash escapes what follows it.
STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?:\\.|[^ \t\r\n])+"""
_ESCAPE = re.compile(r"((?:\\[0-3][0-7]{2})+)|\\(.)")
#: Alone on a line, each of these is part of a label file's syntax.
_RESERVED = (".", "///", "#!MLF!#")


def quote(text: str) -> str:
    r"""A name in double quotes, with bytes outside printable ASCII in octal, as HTK writes them.

    >>> print(quote('"ب'))
    "\"\330\250"
    """

    def written(byte: int) -> str:
        if chr(byte) in '\\"':
            return "\\" + chr(byte)
        return chr(byte) if " " <= chr(byte) <= "~" else f"\\{byte:03o}"

    return '"' + "".join(map(written, text.encode())) + '"'


def escape(label: str) -> str:
    r"""A label without quotes round it, where a line in double quotes could be taken for a sentence's name.

    >>> print(*map(escape, ["Mfa", ".", "'a", "a b"]))
    Mfa \. \'a a\040b
    """
    escaped = quote(label)[1:-1].replace(" ", r"\040")
    return "\\" + escaped if label in _RESERVED or label.startswith("'") else escaped or "''"


def unquote(string: str, encoding: str = "utf-8") -> str:
    """The text that a string stands for. Raises `UnicodeError` if its octal bytes are not in `encoding`."""

    def unescaped(escaped: re.Match[str]) -> str:
        return escaped[2] or bytes(int(octal, 8) for octal in escaped[1].split("\\")[1:]).decode(encoding)

    is_quoted = len(string) > 1 and string[0] == string[-1] and string[0] in "'\""
    return _ESCAPE.sub(unescaped, string[1:-1] if is_quoted else string)
