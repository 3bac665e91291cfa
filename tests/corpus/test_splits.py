import pytest
from hypothesis import given
from hypothesis import strategies as st

from diacritizer import DiacritizerError, from_buckwalter, strip
from diacritizer.corpus.cleaning import clean_lines, count_words, keep_marked, without_repeats
from diacritizer.corpus.evaluation import CLASSICAL_WORDS
from diacritizer.corpus.overlap import OverlapFilter
from diacritizer.corpus.passages import passages
from diacritizer.corpus.splits import split_corpus, split_lines_by_words
from experiments.benchmarks.projection import project_marks
from tests.support import MARKED, needs_corpora

LINES = MARKED.splitlines()
word_lists = st.lists(st.lists(st.sampled_from(["من", "منه"]), min_size=1, max_size=12), min_size=1, max_size=5)


@given(word_lists, word_lists)
def test_the_overlap_filter_follows_its_rule(training, evaluation):
    def overlaps(words):
        length = min(len(words), 8)
        runs = [words[start : start + length] for start in range(len(words) - length + 1)]
        return any(other[start : start + length] in runs for other in evaluation for start in range(len(other)))

    found = OverlapFilter([" ".join(words) for words in evaluation]).overlaps(
        ["، ".join(words).replace("م", "مِ") for words in training]
    )
    assert found.tolist() == [overlaps(words) for words in training]


def test_cleaning_says_what_it_leaves_out():
    lines = clean_lines([LINES[0] + "(1/93)", "", "page 3", strip(LINES[1]), "ذَهَبَ الولد إلى المدرسة"])
    assert keep_marked(lines) == ([LINES[0]], {"without Arabic": 1, "without marks": 1, "only partly marked": 1})


def test_a_split_is_seeded_and_written_as_parallel_documents(tmp_path):
    split = split_lines_by_words(LINES * 2, (60, 20, 20), seed=1)
    assert (
        split
        == split_lines_by_words(LINES * 2, (60, 20, 20), seed=1)
        != split_lines_by_words(LINES, (60, 20, 20), seed=2)
    )
    assert len(set(split.train + split.dev + split.test)) == len(split.train + split.dev + split.test)
    split.write_documents(tmp_path)
    marked, bare = ((tmp_path / f"dev.{kind}.txt").read_text() for kind in ("diacritized", "undiacritized"))
    assert from_buckwalter(marked).splitlines() == split.dev
    assert from_buckwalter(bare) == strip(from_buckwalter(marked))
    with pytest.raises(DiacritizerError, match="Ask for fewer"):
        split_lines_by_words(LINES, (600, 20, 20), seed=1)


@needs_corpora
def test_the_papers_split():
    split = split_corpus("tashkeela-books", CLASSICAL_WORDS, 0)
    assert [round(count_words(part).sum(), -3) for part in split.parts().values()] == [560_000, 90_000, 80_000]
    everything = split.train + split.dev + split.test
    assert without_repeats(everything) == everything
    assert split.describe()["test"]["sha256"].startswith("1c9916f98ea2")


def test_another_systems_marks_land_on_our_letters():
    assert project_marks(["اكل ☕ كتب", "باب"], ["أَكَلَ كَتَبَ", "بَابٌ زَائِدٌ"]) == ["اَكَلَ ☕ كَتَبَ", "باب"]


def test_wikipedias_stubs_and_tables_are_left_out():
    stubs = [f"{name} هي قرية صغيرة تقع في شمال البلاد وتتبع إداريا مركز المحافظة." for name in "ابتثجح"]
    assert len(passages([*stubs, "1990 1991 1992 1993 1994 1995 1996 1997 سنة", "عنوان"])) == 3


def test_a_short_sentence_may_not_stand_inside_a_training_line():
    lines = ["ثم فتح الولد الباب وخرج", "فتح الولد النافذة", "يا ولد"]
    assert OverlapFilter([], ["فَتَحَ الْوَلَدُ الْبَابَ.", "يا ولد انتظر هنا"]).apply(lines) == lines[1:2]
