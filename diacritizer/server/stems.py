"""From one reading of a word to the entry of a word list that fixes its stem and leaves its ending open."""

import re

from diacritizer.errors import DiacritizerError
from diacritizer.runtime.wordlist import SHORTEST_WITH_CLITIC
from diacritizer.text.alphabet import DAMMA, FATHA, KASRA, SUKUN, TANWEENS, VOWELS, WORD
from diacritizer.text.marks import strip
from diacritizer.text.normalization import clean

_ENDING = re.compile(f"[{VOWELS}{TANWEENS}{SUKUN}]$")
_PRONOUNS = f"ه[{DAMMA}{KASRA}](?:م.?|مَا|ن..)?|هَا|ك[{FATHA}{KASRA}]|كُ(?:م.?|مَا|ن..)|نَا"
#: The case vowel stands before an attached pronoun. A word with the article has none.
_WITH_PRONOUN = re.compile(f"(?!(?:[وفبك].)?ال)(?P<host>.+?)[{VOWELS}](?:{_PRONOUNS})")
_SHORTEST_STEM = 3


def entry_for(reading: str) -> str | None:
    """The entry, or None where any entry would force this reading's case on the word's other occurrences.

    >>> entry_for("مُدَرِّسَةٌ") == entry_for("مُدَرِّسَتُهَا") == clean("مُدَرِّسَة").strip()
    True

    Raises:
        DiacritizerError: The reading is not one Arabic word.
    """
    word = clean(reading).strip()
    if not WORD.fullmatch(word):
        raise DiacritizerError("The reading must be one Arabic word.")
    match = _WITH_PRONOUN.fullmatch(word)
    if not match or (length := len(strip(match["host"]))) < _SHORTEST_STEM:
        entry = _ENDING.sub("", word)
    elif match["host"].endswith(FATHA + "ت"):
        entry = match["host"][:-1] + "ة"
    elif length >= SHORTEST_WITH_CLITIC:
        entry = match["host"]
    else:
        return None  # a word list does not look for so short a stem before a pronoun
    return entry if entry != strip(entry) else None
