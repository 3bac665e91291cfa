"""The user's choices about which diacritics are written."""

from dataclasses import dataclass

from diacritizer.runtime.wordlist import WordList


@dataclass(frozen=True)
class Options:
    """`Diacritizer` documents each of these."""

    overwrite: bool = False
    case_endings: bool = True
    pausal: bool = False
    partial: bool = False
    fix_spelling: bool = False
    words: WordList | None = None
