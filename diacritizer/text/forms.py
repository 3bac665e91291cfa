"""What each code point reads as, once its typography is set aside."""

import unicodedata
from functools import cache

from diacritizer.text.alphabet import DAMMA, DAMMATAN, FATHA, FATHATAN, KASRA, KASRATAN, LETTERS, MARKS, SUKUN, TATWEEL

#: Each of these ends a passage, and no context crosses it.
LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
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
    # The Quran's own shapes of the diacritics, and the signs of a silent letter.
    FATHA: "\u0618\u08e4\u08f4\u08f5",
    DAMMA: "\u0619\u065d\u08e3\u08e5\u08fe",
    KASRA: "\u061a\u08e6\u08f6",
    FATHATAN: "\u0657\u08e7\u08f0",
    DAMMATAN: "\u065e\u08e8\u08f1",
    KASRATAN: "\u0656\u08e9\u08f2",
    SUKUN: "\u06df\u06e0\u06e1\u08d0\u08d1\u08d2",
    "": TATWEEL + "*`~",
}
_PLAIN = {typed: plain for plain, forms in _READS_AS.items() for typed in forms}
OTHER_MARKS = "".join(_READS_AS.get(mark, "") for mark in MARKS)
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
            plain = "".join(map(plain_form, spelled)).strip()
            return f" {plain} " if " " in plain else plain  # a phrase, such as ﷺ, is often typed against a name
    if category in ("Mn", "Me", "Mc", "Cf", "Lm"):
        return ""
    if category == "Nd":
        return str(unicodedata.digit(character))
    return FOREIGN if category[0] == "L" else SYMBOL
