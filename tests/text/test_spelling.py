import pytest

from diacritizer.text.alphabet import from_codes
from diacritizer.text.labelsets import ANY, SHADDA_WITH_VOWEL
from diacritizer.text.marks import read_labels, write_labels
from diacritizer.text.spelling import conventional, known_labels, unfinished
from tests.support import MARKED


@pytest.mark.parametrize(
    ("published", "ours"),
    [
        ("إلَى نَبَإٍ", "إِلَى نَبَإٍ"),
        ("كِتَاباً هُدىً", "كِتَابًا هُدًى"),
        ("لاَ اِسْمٌ", "لَا اسْمٌ"),
        ("فِيْ يَقُوْلُ بَيْتٌ", "فِي يَقُولُ بَيْتٌ"),
        ("المَبْدَأِ وَبِالحَقِّ لِلعِلْمِ الشَّمْسُ", "الْمَبْدَأِ وَبِالْحَقِّ لِلْعِلْمِ الشَّمْسُ"),
        ("مِنْ الْبَيْتِ عَنْ ابْنِهِ مَنْ الَّذِي مِنْ أَحَدٍ", "مِنَ الْبَيْتِ عَنِ ابْنِهِ مَنِ الَّذِي مِنْ أَحَدٍ"),
        ("قَالَتْ الْبِنْتُ لَمْ يَكْتَمِلْ اسْمُهُ أَوْ ابْنُهُ", "قَالَتِ الْبِنْتُ لَمْ يَكْتَمِلِ اسْمُهُ أَوِ ابْنُهُ"),
        ("لَهُمْ الْفَضْلُ عَلَيْكُمْ الْيَوْمَ قُمْ الْآنَ رَأَوْا الْبَحْرَ", "لَهُمُ الْفَضْلُ عَلَيْكُمُ الْيَوْمَ قُمِ الْآنَ رَأَوُا الْبَحْرَ"),
        ("قَالَتْ انَا، قَالَتْ، الْبِنْتُ", "قَالَتْ انَا، قَالَتْ، الْبِنْتُ"),
        ("عُمَرُ بنُ زَيْدٍ", "عُمَرُ بْنُ زَيْدٍ"),
        (MARKED, MARKED),
    ],
)
def test_the_convention(published, ours):
    codes, labels = read_labels(published)
    assert write_labels(codes, conventional(codes, labels)) == ours


def test_a_forgotten_mark_is_not_taught_as_none():
    assert not unfinished(*read_labels(MARKED)).any()
    codes, labels = read_labels("قُلْت لِلرَّبّ")
    assert from_codes(codes[unfinished(codes, labels)]) == "تب"
    assert known_labels(codes, conventional(codes, labels))[[2, -1]].tolist() == [ANY, SHADDA_WITH_VOWEL]
