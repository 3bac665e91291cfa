import itertools
import json
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diacritizer import Diacritizer, DiacritizerError, diacritize, strip
from diacritizer.modelspec.inputs import NO_LABEL
from diacritizer.runtime.constraints import unconstrained
from diacritizer.runtime.decoding import BEAM, decode
from diacritizer.runtime.model import ScoredLetters
from diacritizer.runtime.options import Options
from diacritizer.runtime.pipeline import predict
from diacritizer.text.alphabet import LETTERS
from diacritizer.text.normalization import clean, normalize
from tests.support import MARKED, STORED, mixed_text, nfc, output_of

TOOL = Diacritizer()


class ChainScores:
    """Two labels a letter, whose odds depend on the label before."""

    def __init__(self, seed):
        self.first = np.random.default_rng(seed).uniform(0.2, 0.8, (20, NO_LABEL + 1))

    def probabilities(self, steps, history):
        table = np.zeros((len(steps), 15), np.float32)
        table[:, 1] = self.first[steps, history[:, 0]]
        table[:, 2] = 1 - table[:, 1]
        return table


@pytest.mark.parametrize("seed", range(5))
def test_beam_search_finds_the_best_whole_readings_in_order(seed):
    text, scores = normalize("كتب و من"), ChainScores(seed)
    places = np.array([0, 1, 2, 4, 6, 7])
    readings = decode([ScoredLetters(places, places, scores)], unconstrained(text), BEAM)

    def chance(word, labels):
        before = np.array([NO_LABEL, *labels[:-1]])[:, None]
        return scores.probabilities(np.array(word), before)[np.arange(len(word)), labels].prod()

    for word in ([0, 1, 2], [4], [6, 7]):
        best = sorted(itertools.product((1, 2), repeat=len(word)), key=lambda labels: -chance(word, labels))[:BEAM]
        assert list(map(tuple, readings.labels[: len(best), word])) == best
        expected = [chance(word, labels) for labels in best] + [0] * (BEAM - len(best))
        assert readings.probabilities[:, word].prod(axis=1) == pytest.approx(expected)


@given(st.lists(st.sampled_from(strip(MARKED).splitlines()) | st.text(LETTERS + "  ،", max_size=90), max_size=90))
@settings(max_examples=15)
def test_a_line_gets_the_very_same_probabilities_in_any_batch(lines):
    def probabilities(prose):
        return predict(prose, TOOL.model, Options(), BEAM).readings.probabilities

    together = probabilities("\n".join(lines))
    assert np.array_equal(together, np.hstack([together[:, :0], *map(probabilities, lines)]))


def test_options_can_be_given_for_one_call():
    text = "سافر إلى ميلانو بالقطار"
    for options in ({"pausal": True}, {"case_endings": False}, {"words": ["مُيلُانُو"]}):
        assert (
            TOOL(text, **options) == TOOL.analyze(text, **options).marked == diacritize(text, **options) != TOOL(text)
        )
    assert Diacritizer(words=["مُيلُانُو"])(text, words=None) == TOOL(text)
    with pytest.raises(TypeError, match="pasual"):
        TOOL(text, pasual=True)


def test_an_analysis_turns_into_what_json_prints():
    record, analysis = json.loads(output_of("apply", "--json", stdin="علم الولد")), TOOL.analyze("علم الولد").as_dict()
    assert analysis == {key: record[key] for key in ("text", "marked", "words")}
    assert record["model"] == TOOL.model.checksum


def test_json_counts_lines_as_an_editor_does():
    records = map(json.loads, output_of("apply", "--json", stdin="ذهب.\rعاد.\r\nنام.\n").splitlines())
    assert [(record["line"], record["text"]) for record in records] == [(1, "ذهب.\r"), (2, "عاد.\r\n"), (3, "نام.\n")]


def test_a_settled_reading_replaces_the_words_own_and_is_styled():
    def marked(**options):
        return nfc(predict("ثم قَتل الرجل.", TOOL.model, Options(**options), settled={3: "قُتِلَ"}).marked)

    assert marked() == "ثُمَّ قُتِلَ الرَّجُلُ."
    assert marked(case_endings=False) == "ثُمّ قُتِل الرَّجُل."
    with pytest.raises(DiacritizerError, match="whole word"):
        predict("ثم قتل", TOOL.model, Options(), settled={4: "تِلَ"})


@pytest.mark.parametrize("wrong", [{"text": "ذهب"}, [b"abc"], ["ذهب", None], 7])
def test_what_is_not_text_is_refused(wrong):
    with pytest.raises(TypeError, match="Expected"):
        TOOL(wrong)


@given(text=mixed_text | st.sampled_from(["محمد ﷺ قال", "محمدﷺقال", "الله ﷻ"]))
def test_spans_never_overlap(text):
    bounds = [bound for word in TOOL.analyze(text).words for bound in (word.start, word.end)]
    assert bounds == sorted(bounds) and all(start < end for start, end in zip(bounds[::2], bounds[1::2], strict=True))


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("mark", "\u06e1\u08f0\u08f1\u08f2\u065e\u0656\u0657\u06df\u0618")
def test_a_diacritic_of_the_qurans_shape_is_not_doubled(mark, overwrite):
    assert strip(marked := TOOL(f"في بيت{mark} واسع", overwrite=overwrite)) == f"في بيت{mark} واسع"
    assert f"ت{mark} " in marked


@pytest.mark.parametrize("verse", ["بِسۡمِ", "أَنذَرۡتَهُمۡ", "ٱلۡحَمۡدُ"])
def test_marked_quranic_words_gain_nothing_on_their_marked_letters(verse):
    assert TOOL(verse).replace("نْ", "ن") == verse


@pytest.mark.parametrize(
    "line",
    [
        "این کتاب خیلی خوب است و من آن را خواندم",
        "اين كتاب را از بازار خريدم",
        "او به مدرسه می\u200cرود",
        "یہ کتاب بہت اچھی ہے",
        "زه ښوونځي ته ځم",
    ],
)
def test_a_line_in_another_language_stays_as_it_is(line):
    assert TOOL([line, "ذهب الولد"]) == [line, TOOL("ذهب الولد")]


@pytest.mark.parametrize(
    "line", ["کتب علی درسه", "زار پاریس وچاد", "اين كتابي", "قال الفرس است وقالت العرب هو", "در الضرع"]
)
def test_arabic_on_a_persian_keyboard_or_with_a_foreign_word_is_marked(line):
    assert all(word != strip(word) for word in TOOL(line).split())


@pytest.mark.parametrize(
    ("entry", "text", "pinned"),
    [
        ("الْقُاهُرُة", "سافر للقاهرة", "لْقُاهُرُة"),
        ("قُطَّة", "نامت القطة", "الْقُطَّةُ"),
        ("قُطَّة", "نامت قطته", "قُطَّتُهُ"),
        ("قُطَّة", "لعب بالقطتين", "الْقُطَّتَيْنِ"),
        ("شُمُسٌ", "طلعت الشمس", "الشُّمُسُ"),
        ("كُتُاب", "قرأ كتابها", "كُتُابَهَا"),
        ("عُبُد اللَّه", "قال لعبد الله", "لِعُبُدِ اللَّهِ"),
        ("عُبُد اللَّه", "جاء عبد الكريم", "عَبْدُ"),
        ("عُلِيّ", "سلم عليه", "عَلَيْهِ"),
        ("رُيم", "رجل كريم", "كَرِيم"),
    ],
)
def test_a_word_list_matches_through_clitics_and_takes_names_of_several_words(entry, text, pinned):
    assert clean(pinned).strip() in TOOL(text, words=[entry])


def test_a_model_that_differs_from_its_runs_record_is_refused(tmp_path):
    path = shutil.copytree(STORED / "window", tmp_path / "run") / "model.onnx"
    content = path.read_bytes()
    path.write_bytes(content[:2000] + bytes(512) + content[2512:])
    for named in (path, path.parent):
        with pytest.raises(DiacritizerError, match="checksum"):
            Diacritizer(named)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"labels": ["a"] * 15}, "other labels"),
        ({"settings": None}, "settings must be a table"),
        ({"format": 2, "kind": "transformer", "features": 1}, "Upgrade"),
        ({"format": 2, "kind": "hmm", "features": 2}, "Upgrade"),
        ({"format": True}, "format"),
    ],
)
def test_a_header_is_checked(tmp_path, change, cause):
    stored = json.loads((STORED / "hmm" / "model.hmm.json").read_bytes())
    (tmp_path / "model.json").write_text(json.dumps(stored | change))
    with pytest.raises(DiacritizerError, match=f"model.json.*{cause}"):
        Diacritizer(tmp_path / "model.json")
