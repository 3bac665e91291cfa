"""Sentences that open on their verb. Classical prose nearly always puts وَ first, and modern prose need not."""

import re
from collections import Counter
from collections.abc import Sequence

from diacritizer.text.alphabet import DAMMA, FATHA, KASRA, KASRATAN, LETTERS, SHADDA, SUKUN

AND = "و" + FATHA
COPIES_OF_AN_OPENING = 12
SHORTEST = 4
COPIES_OF_A_VERB = 40

_CONJUNCTION = f"[وف]{FATHA}|ث{DAMMA}م{SHADDA}{FATHA} "
_SHORT_VERB = f"[{LETTERS}][{FATHA}{DAMMA}][{LETTERS}]{SHADDA}?[{FATHA}{KASRA}][{LETTERS}]{FATHA}(?:ت[{SUKUN}{KASRA}])?"
_VERB_AND_NOUN = re.compile(f"(?:{_CONJUNCTION})(?P<verb>{_SHORT_VERB}) ال")


def opened_by_and(clauses: Sequence[str]) -> list[str]:
    """The clauses that stand as well without their first وَ, and only a few for each first word.

    The rest of that word must occur alone elsewhere, or the و may be its own, as in وَجَدَ. A noun with the
    article teaches nothing new, and a genitive only continues a list.
    """
    words = {clause.split(" ", 2)[1] for clause in clauses if " " in clause}
    seen: Counter[str] = Counter()
    chosen = []
    for clause in clauses:
        if clause.startswith(AND) and clause.count(" ") + 1 >= SHORTEST:
            first = clause[len(AND) : clause.index(" ")]
            if first in words and not first.startswith("ال") and not first.endswith((KASRA, KASRATAN)):
                seen[first] += 1
                if seen[first] <= COPIES_OF_AN_OPENING:
                    chosen.append(clause)
    return chosen


def opened_by_a_verb(clauses: Sequence[str]) -> list[str]:
    """The clauses that open like ثُمَّ كَتَبَ الْوَلَدُ, and only a few for each verb.

    Bare, such a verb is spelt like its noun, and a model that has seen few lines open on it reads the noun.
    """
    seen: Counter[str] = Counter()
    chosen = []
    for clause in clauses:
        if found := _VERB_AND_NOUN.match(clause):
            seen[found["verb"]] += 1
            if seen[found["verb"]] <= COPIES_OF_A_VERB:
                chosen.append(clause)
    return chosen


def without_conjunction(clause: str) -> str:
    return re.sub(f"^(?:{_CONJUNCTION})", "", clause)
