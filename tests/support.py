import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import strategies as st

from diacritizer.text.alphabet import LETTERS, MARKS

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
STORED = FIXTURES / "format-1"
MARKED = (FIXTURES / "marked.txt").read_text("utf-8")
COMMAND = [sys.executable, "-m", "diacritizer"]

needs_corpora = pytest.mark.skipif(not os.environ.get("DIACRITIZER_CORPORA"), reason="DIACRITIZER_CORPORA is not set")

ODDITIES = [
    *"ـیکٱﻻﻷﷲﷺﺫﹰ\u0653\u0654\u0655\u0670\u200d\u200f\ufeff\xa0\r\n\t.،؟7é☕\\|*",
    "<b>",
    "</p>",
    "&nbsp;",
    "http://",
    "@",
    "[",
    "](",
    ")",
    "اً",
    "لا",
]
any_text = st.text(st.characters(exclude_categories=[]))
arabic_text = st.lists(st.sampled_from([*LETTERS, *MARKS, *" " * 8, *ODDITIES]), max_size=60).map("".join)
mixed_text = st.lists(any_text | arabic_text, max_size=5).map("".join)


def run(*arguments, stdin="", **options):
    stdin = stdin.encode() if isinstance(stdin, str) else stdin
    return subprocess.run([*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, **options)


def output_of(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def complaint(*arguments, **options):
    """The one line that a refused command prints."""
    done = run(*arguments, **options)
    assert done.returncode != 0
    (line,) = done.stderr.decode().splitlines()
    return line


def only_marks_were_added(before, after):
    remaining = iter(after)
    for character in before:
        for found in remaining:
            if found == character:
                break
            if found not in MARKS:
                return False
        else:
            return False
    return all(found in MARKS for found in remaining)


def nfc(text):
    """Editors save a vowel before its shadda, and we write it after."""
    return unicodedata.normalize("NFC", text)
