"""Write numbers in digits. Diacritized books spell them out, so a model would never see a noun counted by digits."""

import random
import re
from collections.abc import Iterable

from diacritizer.text.alphabet import DAMMA, FATHA, FATHATAN, KASRA, KASRATAN, LETTERS, MARKS


def _marked(*words: str) -> str:
    """A pattern for the words with any diacritics."""
    return "(?:" + "|".join("".join(f"{letter}[{MARKS}]*" for letter in word) for word in words) + ")"


_STEMS = _marked("ثلاث", "أربع", "خمس", "ست", "سبع", "ثماني", "ثمان", "تسع", "عشر")
# A fraction, such as خُمُس, has a damma on its first letter.
_UNIT = f"(?!.{DAMMA}){_STEMS}{_marked('ة')}?"
_SMALL = f"(?:{_UNIT}|{_marked('أحد', 'إحدى', 'واحد', 'اثنا', 'اثني', 'اثنتا', 'اثنتي', 'اثنان', 'اثنين', 'اثنتين')})"
_TENS = f"{_SMALL} {_marked('عشر', 'عشرة')}|(?:{_SMALL} {_marked('و')})?{_STEMS}{_marked('ون', 'ين')}"
_HUNDREDS = f"(?:{_UNIT} ?)?{_marked('مائة', 'مئة')}|{_marked('مائتا', 'مائتي', 'مئتا', 'مئتي', 'ألف', 'ألفا', 'ألفي')}"
_NOUN = f"(?!ال|{_marked('مائة', 'مئة')}|{_marked('و', 'من', 'في', 'إلى', 'على')}[ {FATHA}])[{LETTERS}{MARKS}]{{5,}}"
_IN_CONSTRUCT, _END = f"(?<=[{FATHA}{DAMMA}{KASRA}اي])", f"(?![{LETTERS}{MARKS}])"
_COUNTED = re.compile(
    f"(?<![{LETTERS}{MARKS}])(?P<particle>[وف]{FATHA}|[بل]{KASRA})?"
    f"(?:(?P<tens>{_TENS})(?= {_NOUN}{FATHATAN}[اى]?{_END}| {_marked('ألف', 'مليون')} )"
    f"|(?:(?P<hundreds>{_HUNDREDS})|(?P<units>{_UNIT})){_IN_CONSTRUCT}(?= {_NOUN}[{KASRATAN}{FATHA}]{_END}))"
)
_NUMBER_WORD = re.compile("ثَلَا|أَرْبَع|خَمْس|سِت|سَبْع|ثَمَان|تِسْع|عَشَ?ْ?ر|عِشْر|مِا?ئَ|أَلْف")


def counting_lines(lines: Iterable[str]) -> list[str]:
    """The diacritized lines in which a number, spelt out, counts a noun."""
    return [line for line in lines if _NUMBER_WORD.search(line) and _COUNTED.search(line)]


def with_digits(line: str, rng: random.Random) -> str:
    """Each such number becomes a random one in digits that puts its noun in the same form."""

    def digits(match: re.Match[str]) -> str:
        hundreds = 100 * rng.randrange(1, 30) * (rng.random() < 0.15)
        if match["hundreds"]:
            number = rng.choice([100 * rng.randrange(1, 10), 100 * rng.randrange(1, 100), 1000 * rng.randrange(1, 20)])
        else:
            number = hundreds + (rng.randrange(11, 100) if match["tens"] else rng.randrange(3, 11))
        return f"{match['particle'] or ''}{number}"

    return _COUNTED.sub(digits, line)
