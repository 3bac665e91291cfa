import numpy as np
import pytest

from diacritizer.modelspec.inputs import NO_LABEL, UNKNOWN_LABEL
from diacritizer.neural.augmentation import first_dammas, fragmented, hints, misspelt, with_joined_words
from diacritizer.neural.batches import make_batch
from diacritizer.neural.examples import Examples
from diacritizer.text.alphabet import to_codes
from diacritizer.text.features import ALPHABET
from diacritizer.text.labelsets import ANY, SHADDA_PART, only_member
from diacritizer.text.misspellings import meant_letters
from tests.neural.learners import WHOLE_WORD_NETWORK, WORD_NETWORK
from tests.support import MARKED

MANY = Examples.from_lines(MARKED.splitlines() * 20)


def test_the_hint_curriculum_gives_more_marks_and_leaves_the_targets_alone():
    bare, plain, taught = (
        make_batch(MANY, WORD_NETWORK, rng, hint_curriculum=on)
        for rng, on in ((None, False), (np.random.default_rng(0), False), (np.random.default_rng(0), True))
    )
    given = [np.sum(batch["letter_tags"] != bare["letter_tags"]) for batch in (plain, taught)]
    assert 0 < 1.4 * given[0] < given[1] and np.array_equal(taught["targets"], bare["targets"])


@pytest.mark.parametrize("seed", range(5))
def test_a_hint_is_its_letters_label_or_its_shadda(seed):
    rng = np.random.default_rng(seed)
    given, labels = hints(MANY, rng.random(len(MANY)) < 0.5, rng), only_member(MANY.targets)
    assert given.any() and np.all((given == 0) | (given == labels) | (given == SHADDA_PART[labels]))


def test_first_dammas_tell_passives_from_nouns_and_stop_at_a_lines_edge():
    examples = Examples.from_lines(["كُتِبَ", "كُتُبُ", "وَعُرِفَتْ كَتَبَ", "وُلِدَ وَ", "سُمِّيَ"])
    places, passive = first_dammas(examples)
    assert "".join(ALPHABET[symbol] for symbol in examples.symbols[places]) == "ككعوس"
    assert passive.tolist() == [True, False, True, True, True]


def test_a_lone_damma_is_mostly_a_passives():
    examples = Examples.from_lines(["كُتِبَ الدَّرْسُ أَمْسِ", "كُتُبُ الدَّرْسِ هُنَاكَ"] * 2000)
    shown = hints(examples, np.zeros(len(examples), bool), np.random.default_rng(0)) > 0
    lone = shown[examples.starts] & (np.add.reduceat(shown, examples.starts, dtype=int) == 1)
    assert lone[::2].sum() > 5 * lone[1::2].sum() > 0


def test_misspellings_keep_their_labels_and_lead_back_to_the_word_meant():
    right = Examples.from_lines(["إِلَى سَأَلَ فِي", "أَيْنَ الْآنَ", "قُرَةٌ اسْمٌ"] * 200)
    examples = misspelt(right, 1, np.random.default_rng(0))
    spellings = "إلى إلي الى الي سأل سال في فى أين اين الآن الان قرة قره اسم إسم"
    assert set(" ".join(texts(examples)).split()) == set(spellings.split())
    typed, meant = (to_codes(ALPHABET)[one.symbols] for one in (examples, right))
    assert np.array_equal(meant_letters(typed, only_member(examples.targets))[typed != meant], meant[typed != meant])


def test_a_whole_word_network_sees_earlier_labels_of_its_word_alone():
    batch = make_batch(Examples.from_lines(["كَتبَ مِنْ"], convention=True), WHOLE_WORD_NETWORK)
    fatha, kasra, none = 1, 3, NO_LABEL
    expected = [[none, none], [fatha, none], [UNKNOWN_LABEL, fatha], [none, none], [kasra, none]]
    assert (batch["history"][0, :, :2] % (NO_LABEL + 1)).tolist() == expected


def texts(examples):
    return {"".join(ALPHABET[symbol] for symbol in examples.line(line)) for line in range(len(examples))}


def test_joined_words_lose_only_their_space():
    right = Examples.from_lines(["عَبْدُ الْكَرِيمِ مَعْبَدُ عَبْدٍ"] * 20)
    joined = with_joined_words(right, 1, np.random.default_rng(0))
    assert texts(joined) == {"عبدالكريم معبد عبد"}
    assert np.array_equal(joined.targets[joined.targets != ANY], right.targets[right.targets != ANY])


def test_a_fragment_is_the_start_of_its_line_with_a_doubtful_ending_left_open():
    cut = fragmented(Examples.from_lines(["3 قَرَأَ كِتَابُ زَيْدٍ."] * 20), 1, np.random.default_rng(0))
    assert texts(cut) == {"3 قرأ", "3 قرأ كتاب"}
    assert np.array_equal(cut.targets[cut.starts + cut.lengths - 1] == ANY, cut.lengths > 5)
