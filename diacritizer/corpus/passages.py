"""Choose the passages of undiacritized prose that are worth having a model label."""

from collections import Counter
from collections.abc import Iterable, Iterator

from diacritizer.corpus.cleaning import sentences
from diacritizer.text.alphabet import WORD

SHORTEST, ENOUGH, LONGEST = 20, 120, 500
LEAST_ARABIC = 0.7
COPIES_OF_A_TEMPLATE = 3


def passages(paragraphs: Iterable[str]) -> list[str]:
    """Distinct passages of whole sentences, without lists, tables or mass-produced stubs."""
    templates: Counter[tuple[str, ...]] = Counter()
    chosen = []
    for passage in (passage for paragraph in paragraphs for passage in _joined_sentences(paragraph)):
        words = WORD.findall(passage)
        if SHORTEST <= len(passage) <= LONGEST and sum(map(len, words)) >= LEAST_ARABIC * len(passage):
            template = tuple(words[len(words) // 2 :][:4])
            templates[template] += 1
            if templates[template] <= COPIES_OF_A_TEMPLATE:
                chosen.append(passage)
    return list(dict.fromkeys(chosen))


def _joined_sentences(paragraph: str) -> Iterator[str]:
    passage = ""
    for sentence in sentences([paragraph]):
        passage = f"{passage} {sentence}".lstrip()
        if len(passage) >= ENOUGH:
            yield passage
            passage = ""
    yield passage
