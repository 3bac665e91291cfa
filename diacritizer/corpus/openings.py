"""Sentences that open on their verb. Classical prose nearly always puts وَ first, and modern prose need not."""

from collections import Counter
from collections.abc import Sequence

from diacritizer.text.alphabet import FATHA, KASRA, KASRATAN

AND = "و" + FATHA
COPIES_OF_AN_OPENING = 12
SHORTEST = 4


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
