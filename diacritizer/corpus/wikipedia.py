"""Choose the passages of Wikipedia that are worth having a model label."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from diacritizer.text.alphabet import WORD
from diacritizer.text.marks import strip

SENTENCE_END = re.compile(r"(?<=[.؟!]) ")
SHORTEST, ENOUGH, LONGEST = 40, 150, 500
COPIES_OF_A_TEMPLATE = 3


def passages(lines: Iterable[str], seed: int) -> list[str]:
    """Bare passages of whole sentences, shuffled, without lists, tables or mass-produced stubs."""
    templates: Counter[tuple[str, ...]] = Counter()
    chosen = []
    for line in lines:
        for passage in _join_sentences(" ".join(strip(line).replace("ـ", "").split())):
            words = WORD.findall(passage)
            if not SHORTEST <= len(passage) <= LONGEST or sum(map(len, words)) < 0.72 * len(passage):
                continue
            template = tuple(words[len(words) // 2 :][:4])
            templates[template] += 1
            if templates[template] <= COPIES_OF_A_TEMPLATE:
                chosen.append(passage)
    chosen = list(dict.fromkeys(chosen))
    random.Random(seed).shuffle(chosen)
    return chosen


def _join_sentences(paragraph: str) -> Iterator[str]:
    passage = ""
    for sentence in SENTENCE_END.split(paragraph):
        passage = f"{passage} {sentence}".lstrip()
        if len(passage) >= ENOUGH:
            yield passage
            passage = ""
    yield passage
