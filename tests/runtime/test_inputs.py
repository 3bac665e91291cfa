"""Text that breaks other diacritizers, through the bundled model."""

import multiprocessing
import pickle
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from diacritizer import Diacritizer, DiacritizerError, diacritize, score, strip
from diacritizer.corpus.evaluation import fadel_dev, modern_dev, stories_dev
from diacritizer.runtime.loading import BUNDLED_MODEL
from diacritizer.text.alphabet import FATHA, FATHATAN, KASRA, SHADDA, WORD
from diacritizer.text.normalization import clean
from tests.support import MARKED, STORED, needs_corpora

BARE = strip(MARKED)
BOY = "ذهب الولد"


def test_it_marks_plain_sentences_well():
    assert diacritize("ذهب الولد إلى المدرسة.") == "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ."
    assert score(MARKED, diacritize(BARE), relaxed=True).der < 0.5
    assert BUNDLED_MODEL.stat().st_size <= 20_000_000


@needs_corpora
@pytest.mark.parametrize(("dev", "most"), [(fadel_dev, 1.53), (modern_dev, 2.84), (stories_dev, 2.15)])
def test_its_accuracy_on_dev(dev, most):
    assert score(dev(), diacritize(map(strip, dev())), relaxed=True).der < most


@pytest.mark.parametrize(
    "text",
    [
        "وصل القطار\r\n\r\nنزل الركاب",
        "انتظر... هل وصل (Ali) في 7:30؟ نعم",
        "اشتريت ☕ وخبزا من café",
        "اكل احمد التفاحة إن آب",
        "\ufeff ذهب\t\u2028عاد\r",
        "سأل فرناندو عن المسألة",
    ],
)
def test_every_word_is_marked_and_the_rest_untouched(text):
    marked = diacritize(text)
    assert strip(marked) == text
    assert all(word != strip(word) for word in WORD.findall(marked))


@pytest.mark.parametrize(
    "template",
    [
        "<p>{} {}</p>",
        '<a href="/باب" title="عنوان">{}</a>&nbsp;<b>{}</b>',
        "# **{}** [{}](https://example.org/باب)",
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n- <i>{} {}</i>\r\n",
        "{} {} https://ar.wikipedia.org/wiki/الولد علي@مثال.مصر",
        "\u200f{}\u200e\xa0{}",
    ],
)
def test_markup_changes_no_mark_and_gets_none(template):
    assert diacritize(template.format(*BOY.split())) == template.format(*diacritize(BOY).split())


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: re.sub("([بتحسلمع])(?=[ا-ي])", "\\1ـــ", text),
        lambda text: text.replace("ي", "ی").replace("ك", "ک"),
        lambda text: text.replace("ذهب", "ﺫﻫﺐ").replace("ال", "ﺍﻟ").replace("لا", "ﻻ"),
        lambda text: text.replace("م", "م\u200d").replace(" ", "\xa0"),
    ],
)
def test_another_way_of_typing_gets_the_same_marks(retype):
    marked = diacritize(retype(BARE))
    assert strip(marked) == retype(BARE)
    assert (
        score(diacritize(BARE), clean(marked).replace("لا" + FATHA, "لَا").replace("لا" + SHADDA + FATHA, "لَّا")).der == 0
    )


def test_tatweel_and_stray_marks():
    assert diacritize("مرحـــبا").replace("ـ", "") == diacritize("مرحبا")
    assert "ـــب" in diacritize("مرحـــبا")
    assert diacritize(f"{FATHA}قال ٰ {KASRA} نعم", overwrite=True) == f"{FATHA}قَالَ ٰ {KASRA} نَعَمْ"


@pytest.mark.parametrize(("text", "passive"), [("فُتح الباب أمس", "فُتِحَ الْبَابُ"), ("نُشر الخبر أمس", "نُشِرَ الْخَبَرُ")])
def test_a_damma_makes_a_first_verb_passive(text, passive):
    assert diacritize(text).startswith(passive)


def test_given_marks_stay_and_steer():
    active, passive = (diacritize(f"ثم {verb} الرجل").split()[1] for verb in ("قَتل", "قُتل"))
    assert (active, passive) == ("قَتَلَ", "قُتِلَ")
    assert diacritize("كُتب الولد الدرس", overwrite=True).startswith("كَتَبَ")
    assert re.search(f"ل{SHADDA}[{FATHA}{KASRA}]", diacritize("علّم"))


def test_a_mark_typed_on_the_alef_is_not_doubled():
    assert diacritize(f"قرأ كتابا{FATHATAN} قويا{FATHATAN}").endswith(f"كِتَابا{FATHATAN} قَوِيّا{FATHATAN}")
    assert diacritize(f"لا{FATHA} بأس").startswith(f"لا{FATHA} ")


def test_shadda_is_read_in_either_order_and_written_first():
    marked = diacritize(BARE)
    assert SHADDA + FATHA in marked and FATHA + SHADDA not in marked
    partly = "عَلَّمَ الولد"
    assert clean(diacritize(unicodedata.normalize("NFC", partly))) == clean(diacritize(partly))


def test_a_second_pass_changes_nothing():
    assert diacritize(diacritize(BARE)) == diacritize(BARE)


def test_the_end_of_a_long_line_is_marked_as_its_start_is():
    sentence = "ذهب الولد إلى المدرسة في الصباح. "
    assert diacritize(sentence * 2500) == diacritize(sentence) * 2500


def test_the_same_alone_in_a_batch_on_threads_and_in_processes():
    lines, tool = BARE.splitlines(), Diacritizer()
    alone = [tool(line) for line in lines]
    assert tool(iter(lines)) == alone
    assert tool([BARE, "", lines[0]]) == [tool(BARE), "", alone[0]]
    assert Diacritizer(threads=2)(lines * 40) == alone * 40
    with ThreadPoolExecutor(4) as threads, multiprocessing.get_context("spawn").Pool(2) as processes:
        assert list(threads.map(tool, lines)) == processes.map(tool, lines) == alone
    assert tool([]) == []


def test_a_pickle_keeps_its_model_and_options():
    tool = Diacritizer(STORED / "hmm", pausal=True)
    assert pickle.loads(pickle.dumps(tool))(BARE) == tool(BARE) != diacritize(BARE)


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("عاد المسافر إلى البيت.", "عَادَ الْمُسَافِرُ إِلَى الْبَيْتْ."),
        ("قرأت كتابا", "كِتَابَا"),
        ('ذهب إلى "المدرسة"، ', 'الْمَدْرَسَةْ"، '),
        ("هذا هو الحق!", "الْحَقّ!"),
        ("ذهب إلى المستشفى", "الْمُسْتَشْفَى"),
        ("عاد إلى البيتِ.", "الْبَيْتِ."),
    ],
)
def test_pausal(text, ending):
    assert diacritize(text, pausal=True).endswith(ending)


def test_no_case_endings():
    assert diacritize("قرأ الولد كتابا عن الحق", case_endings=False) == "قَرَأ الْوَلَد كِتَابا عَن الْحَقّ"


def test_a_word_list_pins_stems_and_leaves_endings_to_the_model(tmp_path):
    path = tmp_path / "names.txt"
    path.write_bytes("\ufeff# names\r\n\r\nفُرُناندُو\r\nمِحْمِد \r\n".encode())
    marked = diacritize("سأل فرناندو عن محمد وفرناندو", words=path).split()
    assert (marked[1], marked[3], marked[4]) == ("فُرُناندُو", "مِحْمِدٍ", "وَفُرُناندُو")
    assert diacritize("جاء مُحمد", words=path).endswith("مُحَمَّدٌ")


@pytest.mark.parametrize("entries", [["محمد"], ["عَبْد، اللَّه"], ["عَلِيّ", "عُلَيّ"]])
def test_a_bad_word_list_names_its_line(entries):
    with pytest.raises(DiacritizerError, match=f"line {len(entries)}"):
        Diacritizer(words=entries)


def test_doubt_is_shown_and_text_is_escaped():
    analysis = Diacritizer().analyze("<script>x</script> علم")
    (word,) = analysis.words
    assert (word.start, word.end) == (19, 22) and word.confidence < 0.95 and word.alternatives
    assert "<span" in analysis._repr_html_() and "<script" not in analysis._repr_html_()


def test_bytes_are_refused():
    with pytest.raises(TypeError, match="not bytes"):
        diacritize(b"abc")
