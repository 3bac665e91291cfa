from diacritizer.corpus.openings import COPIES_OF_AN_OPENING, opened_by_and


def test_only_a_conjunction_before_a_known_word_counts():
    known = ["ثُمَّ زَرَعَ", "فِي بَيْتِ", "ثُمَّ الْبَيْتُ"]
    verb, *others = (f"{first} زَيْدٌ قَمْحًا كَثِيرًا" for first in ("وَزَرَعَ", "وَجَدَ", "وَبَيْتِ", "وَالْبَيْتُ", "زَرَعَ"))
    assert opened_by_and([*known, *others, "وَزَرَعَ زَيْدٌ", verb]) == [verb]
    assert opened_by_and(known + [verb] * 100) == [verb] * COPIES_OF_AN_OPENING
