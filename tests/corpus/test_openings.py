from diacritizer.corpus.openings import (
    COPIES_OF_A_VERB,
    COPIES_OF_AN_OPENING,
    opened_by_a_verb,
    opened_by_and,
    without_conjunction,
)
from diacritizer.text.alphabet import DAMMA, FATHA, SHADDA


def test_only_a_conjunction_before_a_known_word_counts():
    known = ["ثُمَّ زَرَعَ", "فِي بَيْتِ", "ثُمَّ الْبَيْتُ"]
    verb, *others = (f"{first} زَيْدٌ قَمْحًا كَثِيرًا" for first in ("وَزَرَعَ", "وَجَدَ", "وَبَيْتِ", "وَالْبَيْتُ", "زَرَعَ"))
    assert opened_by_and([*known, *others, "وَزَرَعَ زَيْدٌ", verb]) == [verb]
    assert opened_by_and(known + [verb] * 100) == [verb] * COPIES_OF_AN_OPENING


def test_a_short_verb_before_a_noun_opens_a_sentence_without_its_conjunction():
    then = f"ث{DAMMA}م{SHADDA}{FATHA} "
    wanted = {
        conjunction + sentence: sentence
        for conjunction in ("وَ", "فَ", then)
        for sentence in ("كَتَبَ الْوَلَدُ", "كُتِبَ الدَّرْسُ", "وَصَلَتِ الرِّسَالَةُ")
    }
    others = ["وَكُتُبُ الْفِقْهِ", "وَصَلَ الْقِطَارُ", "وَكَتَبَ إِلَيْهِ", "فَتَحَ الْبَابَ", "كَتَبَ الْوَلَدُ"]
    assert opened_by_a_verb([*others, *wanted]) == list(wanted)
    assert [without_conjunction(clause) for clause in wanted] == list(wanted.values())
    assert len(opened_by_a_verb([f"وَكَتَبَ الْوَلَدُ {number}" for number in range(100)])) == COPIES_OF_A_VERB
