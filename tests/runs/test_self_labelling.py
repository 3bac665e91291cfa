from diacritizer import Diacritizer
from diacritizer.runs.self_labelling import self_labelled
from diacritizer.text.alphabet import DAMMA, FATHA
from diacritizer.text.labelsets import ANY, exactly, set_of
from diacritizer.text.marks import read_labels

MODEL = Diacritizer().model


def test_an_authors_diacritic_is_kept_and_a_doubt_leaves_the_label_open():
    examples = self_labelled(["ثم قُتل الرجل", "علم"], MODEL)
    assert examples.lengths.tolist() == [12, 3]
    assert examples.targets[[0, 2, 3, 5]].tolist() == [set_of(DAMMA), ANY, set_of(DAMMA), set_of(FATHA)]
    assert any(bin(labels).count("1") > 1 for labels in examples.targets[12:])


def test_only_a_line_whose_diacritics_surprise_the_model_is_a_correction():
    lines = ["ذَهب الولد إلى المدرسة", "ذُهب الولد", "عاد المسافر"]
    assert self_labelled(lines, MODEL, corrected_only=True).lengths.tolist() == [len("ذهب الولد")]
    assert not len(self_labelled(lines[:1], MODEL, corrected_only=True))


def test_a_word_that_is_marked_whole_is_learnt_exactly_as_it_stands():
    name, ending = "بَارِيس", "شَارِعًا"
    targets = self_labelled([f"زار {name} {ending} شارعا"], MODEL, marked_whole=True).targets
    assert targets[4:9].tolist() == exactly(read_labels(name)[1]).tolist()
    assert targets[10:15].tolist() == exactly(read_labels(ending)[1]).tolist()
    assert targets[0] == set_of(FATHA)
