"""Tell Arabic from the other languages that share its script, line by line."""

import re

import numpy as np

from diacritizer.text.alphabet import MARKS, from_codes, to_codes
from diacritizer.text.forms import LINE_ENDS

# Urdu, Pashto, Kurdish, Sindhi, Uyghur and Jawi have these. Arabic borrows پ چ ژ ڤ گ for names, so those say less.
_FOREIGN_LETTERS = "ٹڈڑںےۓټډړږښګڼۍېځڅڕڵێۆۇۈۋٺٻٽٿڀڄڃڇڊڌڍڏڙڦڳڱڻڠڽۏ"
_PERSIAN_LETTERS = "پچژگیکہھە\u200c"
_WORD = re.compile(r"[^\W\d_]+")
_FOREIGN_WORDS = _WORD.findall(
    "است را از كه براي هست هستم هستي هستند هستيد نيست شود بودم بودند نمي كرد كردم كرده كند كنيد كنم دارد دارم دارند "
    "چه چرا چند چون اگر خيلي امروز بايد خوب شما اينجا كجا اور تها بهي يه"
)
# Arabic has these too, or gets them from a lost hamza, so they count for half.
_AMBIGUOUS_WORDS = _WORD.findall("اين در يك كي تو هر هاي بود مي با شده خود نه كا كو")
_ARABIC_WORDS = _WORD.findall("في فى على علي عن إلى هذا هذه ذلك لا لم لن قد هو هي ثم كان قال يا انا انت مع")
_PLAIN = str.maketrans("یکہھ\u200c", "يكهه ", MARKS)
_SIGN = re.compile(f"[{_FOREIGN_LETTERS}{_PERSIAN_LETTERS}]| (?:است|را|از|كه|براي|هستند|نيست)(?![\\w{MARKS}])")
_LINE = re.compile(f"[^{LINE_ENDS}]+")


def only_arabic_lines(text: str) -> str:
    """The text, with spaces in place of each line that is plainly in another language.

    >>> only_arabic_lines("این کتاب خوب است\\nکتاب فی البیت").split()
    ['کتاب', 'فی', 'البیت']
    """
    if not _SIGN.search(text):
        return text
    codes = to_codes(text).copy()
    for line in _LINE.finditer(text):
        if _SIGN.search(line[0]) and _is_foreign(line[0]):
            codes[line.start() : line.end()] = np.uint32(ord(" "))
    return from_codes(codes)


def _is_foreign(line: str) -> bool:
    words = _WORD.findall(line.translate(_PLAIN))
    foreign = sum(
        2 * any(letter in _FOREIGN_LETTERS for letter in word)
        + (word in _FOREIGN_WORDS)
        + (word in _AMBIGUOUS_WORDS) / 2
        for word in words
    )
    foreign += 0.5 * min(2, sum(letter in line for letter in _PERSIAN_LETTERS))
    arabic = sum(word in _ARABIC_WORDS or word.startswith(("ال", "وال", "أ", "إ")) or "ة" in word for word in words)
    return foreign >= 1.5 and foreign > arabic + 0.5
