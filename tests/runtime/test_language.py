"""What a writer of today's Arabic expects of the bundled model. The right readings are model-labelled."""

import pytest

from diacritizer import Diacritizer, strip
from diacritizer.text.alphabet import WORD
from tests.support import FIXTURES, nfc

TOOL = Diacritizer()
#: A text, and words that its output must hold.
READINGS = {
    "a woman addressed": ("أين حقيبتك يا سلمى؟", "حَقِيبَتُكِ"),
    "a woman addressed, further back": ("أنت طبيبة ماهرة، وأنا أثق بك.", "بِكِ"),
    "imperatives": ("أكمل الجدول ثم لون الدائرة.", "أَكْمِلِ الْجَدْوَلَ ثُمَّ لَوِّنِ الدَّائِرَةَ"),
    "a prohibition": ("لا تترك الباب مفتوحا يا سامي.", "تَتْرُكِ"),
    "a passive": ("انتخب الرئيس لولاية ثانية.", "انْتُخِبَ"),
    "a hint steers the next word": ("كُتب الدرس أمس", "كُتِبَ الدَّرْسُ"),
    "three to ten in digits": ("زرعنا 4 أشجار.", "أَشْجَارٍ"),
    "a hundred in digits": ("في الصف 9 نوافذ و100 كرسي.", "كُرْسِيٍّ"),
    "a helping vowel": ("لم يكتمل البناء.", "يَكْتَمِلِ"),
    "no mixed reading": ("زرعنا", "زَرَعْنَا"),
    "an everyday word": ("سرقت الدراجة من الحديقة.", "الدَّرَّاجَةُ"),
    "words typed joined": ("سلمت على عبدالكريم.", "عَبْدِالْكَرِيمِ"),
    "ibn": ("قال علي بن حسن ذلك.", "بْنُ"),
    "a dotless ya that is right": ("انظر إلى هناك.", "إِلَى"),
    "ha for ta marbuta": ("المدرسه قريبه من البيت", "الْمَدْرَسَهُ قَرِيبَهٌ"),
    "a missing hamza": ("اين انت الان", "اَيْنَ"),
}


def words(text):
    return f" {' '.join(WORD.findall(nfc(text)))} "


@pytest.mark.parametrize(("text", "right"), READINGS.values(), ids=READINGS)
def test_a_reading(text, right):
    assert words(right) in words(TOOL(text))


def test_a_doubtful_word_gets_real_readings():
    real = {nfc(word) for word in ("سَلَّمْتُ", "سَلَّمْتَ", "سَلَّمْتِ", "سَلَّمَتْ", "سُلِّمَتْ", "سَلِمَتْ", "سَلِمْتَ", "سَلِمْتُ", "سَلِمْتِ")}
    word = TOOL.analyze("سلمت على عبدالكريم.").words[0]
    assert {nfc(word.marked), nfc(word.alternatives[0].marked)} <= real


FIXES = {
    "ta marbuta fixed": ("المدرسه قريبه من البيت", "الْمَدْرَسَةُ قَرِيبَةٌ مِنَ الْبَيْتِ"),
    "hamzas fixed": ("اين انت الان", "أَيْنَ أَنْتَ الْآنَ"),
    "nothing to fix": ("ذهب الولد إلى المدرسة", "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ"),
}


@pytest.mark.parametrize(("text", "right"), FIXES.values(), ids=FIXES)
def test_spelling_is_fixed_only_on_request(text, right):
    assert nfc(TOOL(text, fix_spelling=True)) == nfc(right)
    assert strip(TOOL(text)) == text


def test_the_recipe_keeps_these_sentences_out_of_training():
    excluded = (FIXTURES / "sentences.txt").read_text("utf-8")
    assert all(strip(text) in excluded for text, _ in (READINGS | FIXES).values())
