"""What each code point reads as, once its typography is set aside."""

import unicodedata
from functools import cache

from diacritizer.text.alphabet import LETTERS, MARKS, TATWEEL
from diacritizer.text.markup import LINE_ENDS

MADDA_ABOVE, HAMZA_ABOVE, HAMZA_BELOW = COMBINING_HAMZAS = "\u0653\u0654\u0655"
COMPOSED = {
    ("ا", MADDA_ABOVE): "آ",
    ("ا", HAMZA_ABOVE): "أ",
    ("ا", HAMZA_BELOW): "إ",
    ("و", HAMZA_ABOVE): "ؤ",
    ("ي", HAMZA_ABOVE): "ئ",
    ("ى", HAMZA_ABOVE): "ئ",
}
#: Every Latin, Greek or other foreign letter reads as this one, and every symbol as the next.
FOREIGN, SYMBOL = "a", "§"

_READS_AS = {
    "ي": "یېے",
    "ك": "کڪگ",
    "ه": "ھہە",
    "ة": "ۃ",
    "ا": "ٱ",
    "ب": "پ",
    "ج": "چ",
    "ز": "ژ",
    "ف": "ڤڢ",
    "ق": "ڨڧ",
    " ": "_",
    "\n": LINE_ENDS + "|",
    ".": "۔…",
    "،": ",",
    "؛": ";",
    "؟": "?",
    '"': "«»“”„‘’'",
    "-": "‐‑‒–—―",
    "{": "﴿",
    "}": "﴾",
    "%": "٪",
    "": TATWEEL + "*`~",
}
_PLAIN = {typed: plain for plain, forms in _READS_AS.items() for typed in forms}
PUNCTUATION = '.،؛:؟!"()[]{}-/%'


@cache
def plain_form(character: str) -> str:
    """Usually one character; none for what is invisible; several for a ligature.

    >>> [plain_form(character) for character in "ﻻکـ٣é"]
    ['لا', 'ك', '', '3', 'a']
    """
    if character in _PLAIN:
        return _PLAIN[character]
    if character in LETTERS + MARKS + COMBINING_HAMZAS + PUNCTUATION:
        return character
    if character.isspace():
        return " "
    category = unicodedata.category(character)
    if category == "Lo" and ("\ufb50" <= character <= "\ufdff" or "\ufe70" <= character <= "\ufeff"):
        spelled = unicodedata.normalize("NFKC", character)
        if spelled != character:
            return "".join(map(plain_form, spelled)).strip()
    if category in ("Mn", "Me", "Mc", "Cf", "Lm"):
        return ""
    if category == "Nd":
        return str(unicodedata.digit(character))
    return FOREIGN if category[0] == "L" else SYMBOL
