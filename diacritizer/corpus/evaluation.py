"""The dev and test sets that no shipped model may have seen."""

from diacritizer.corpus.cleaning import clean_lines, keep_marked, without_repeats
from diacritizer.corpus.sources import catalogue, read_corpus, read_file
from diacritizer.corpus.splits import split_corpus

#: Words for training, dev and test.
CLASSICAL_WORDS = (560_000, 90_000, 80_000)
MODERN_WORDS = (200_000, 20_000, 20_000)
_LINES_AN_ARTICLE, _ONE_ARTICLE_IN = 12, 4
_ONE_BOOK_IN = 10


def fadel_dev() -> list[str]:
    return read_file("fadel", "val.txt")


def fadel_test() -> list[str]:
    return read_file("fadel", "test.txt")


def wikinews() -> list[str]:
    return [line for line in read_file("wikinews", "test.txt") if line.strip() and not line.startswith("#")]


def modern_dev() -> list[str]:
    """A quarter of the fully marked news, in stretches about as long as an article."""
    lines = without_repeats(keep_marked(clean_lines(read_corpus("tashkeela-news")))[0])
    return [line for number, line in enumerate(lines) if number // _LINES_AN_ARTICLE % _ONE_ARTICLE_IN == 0]


def stories_dev() -> list[str]:
    """The fully diacritized paragraphs of every tenth children's book."""
    return without_repeats(keep_marked(clean_lines(_held_out_books()))[0])


#: The public dev sets, by the names that a settings file gives them.
DEV_SETS = {"classical-dev": fadel_dev, "news-dev": modern_dev, "stories-dev": stories_dev}


def all_evaluation_lines() -> list[str]:
    """Cleaned. The held-out children's books are here whole, with their partly diacritized paragraphs."""
    splits = split_corpus("tashkeela-books", CLASSICAL_WORDS, 0), split_corpus("tashkeela-modern", MODERN_WORDS, 0)
    held_out = [line for split in splits for line in split.dev + split.test]
    published = fadel_dev() + fadel_test() + read_file("wikinews", "test.txt") + _held_out_books()
    return clean_lines(published) + modern_dev() + held_out


def _held_out_books() -> list[str]:
    books = sorted(catalogue()["hindawi-children"])[::_ONE_BOOK_IN]
    return [line for book in books for line in read_file("hindawi-children", book)]
