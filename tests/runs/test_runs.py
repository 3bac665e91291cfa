import csv
import json
import shutil
import subprocess
import sys

import pytest

from diacritizer import DiacritizerError, score, strip
from diacritizer.display import tables
from diacritizer.runs import compare, evaluate, open_run, read_settings, train_run
from diacritizer.runs.data import load_split
from diacritizer.runs.settings import DataSettings
from diacritizer.runs.sweeps import expand_sweep
from diacritizer.runtime.loading import load_model
from diacritizer.runtime.pipeline import predict_unconstrained
from tests.support import FIXTURES, MARKED, ROOT, STORED, output_of

KINDS = ["format-1/network", "format-1/window", "format-1/hmm", "format-2/whole-words", "format-2/hmm"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_stored_run_and_its_model_open_whole_anywhere(kind, tmp_path):
    run = open_run(shutil.copytree(FIXTURES / kind, tmp_path / "moved"))
    run.check()
    assert predict_unconstrained(strip(run.gold("dev")), load_model(run.folder)).marked == run.predicted("dev")


def test_a_run_describes_itself_and_is_never_overwritten(tmp_path):
    settings = read_settings(FIXTURES / "hmm.toml")[""]
    record = train_run(settings, tmp_path).record
    assert {"commit", "packages", "hardware"} <= set(record["provenance"])
    assert len(record["data"]["parts"]["train"]["sha256"]) == 64 and record["curve"]
    assert str(ROOT) not in json.dumps(record)
    with pytest.raises(DiacritizerError, match="never overwritten"):
        train_run(settings, tmp_path)
    with pytest.raises(DiacritizerError, match="other settings"):
        train_run(read_settings(FIXTURES / "window.toml")[""], tmp_path, resume=True)
    assert train_run(settings, tmp_path, resume=True).record == record


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("dev.predicted.txt", "\n", "\n\n", "has changed"),
        ("run.json", '"der": ', '"der": 1', "predictions give"),
        ("run.json", '"format": 1', '"format": 2', "Upgrade"),
        ("run.json", "{", "[", "damaged"),
    ],
)
def test_tampering_is_found(tmp_path, name, old, new, message):
    path = shutil.copytree(STORED / "hmm", tmp_path / "run") / name
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(DiacritizerError, match=message):
        open_run(path.parent).check()


@pytest.mark.parametrize("key", ["scores", "curve", "files", "settings", "data"])
@pytest.mark.parametrize("value", [None, {}, [], [None], {"dev": None}, {"dev": {}}, "x"])
def test_a_damaged_record_is_named_or_harmless(tmp_path, key, value):
    path = shutil.copytree(STORED / "hmm", tmp_path / "run") / "run.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {key: value}))
    if key == "settings" and isinstance(value, dict):
        assert "window" in compare([path.parent, STORED / "window"]).format()
    else:
        with pytest.raises(DiacritizerError, match="run.json is damaged"):
            open_run(path.parent)


def test_check_takes_a_folder_of_runs():
    assert output_of("check", STORED).count("as recorded") == 3


def test_runs_and_an_outside_file_are_ranked(tmp_path):
    (tmp_path / "<b>perfect.txt").write_text(open_run(STORED / "hmm").gold("dev"), "utf-8")
    comparison = compare([STORED, tmp_path / "<b>perfect.txt"])
    scores, settings = comparison.tables()
    assert [row[1] for row in scores[1:]] == sorted((row[1] for row in scores[1:]), key=float)
    assert scores[1][:2] == ["<b>perfect.txt", "0.00"] and len(scores) == 5
    assert {"lstm", "gru"} <= set(next(row for row in settings if row[0] == "network.cell"))
    assert "<b>" not in comparison._repr_html_()
    assert len(list(csv.reader(comparison.format("csv").splitlines()))) == 5


def test_runs_on_different_data_are_not_ranked(tmp_path):
    for name, gold in (("whole", MARKED), ("half", MARKED[: MARKED.index("هَلْ")])):
        run = evaluate(gold, tmp_path / name, model=STORED / "hmm")
    assert run.record["scores"]["test"]["strict"] == score(gold, run.predicted("test")).as_dict()
    with pytest.raises(DiacritizerError, match="different data"):
        compare([tmp_path])


def test_cells_stay_text():
    rows = [["name"], ["=1+1|<b>_a_\n$x$ 100% \\"]]
    assert tables.comma_separated(rows).splitlines()[1].startswith("'=1+1")
    assert tables.markdown(rows).splitlines()[2] == r"| =1+1\|\<b\>\_a\_ \$x\$ 100% \\ |"
    assert r"\_a\_ \$x\$ 100\% \textbackslash{} \\" in tables.latex(rows)


def test_the_settings_of_a_variant_change_together(tmp_path):
    (tmp_path / "sweep.toml").write_text(
        '[data]\ntrain = "marked.txt"\n[training]\nepochs = 7\n[sweep]\nvariants = ['
        '{ network.cell = "gru", training.learning_rate = 0.1 },'
        '{ network.cell = "lstm", training.learning_rate = 0.2 }]\nseed = [3]\n'
    )
    runs = read_settings(tmp_path / "sweep.toml")
    assert {
        name: (one.network.cell, one.training.learning_rate, one.training.epochs) for name, one in runs.items()
    } == {
        "gru_seed3": ("gru", 0.1, 7),
        "lstm_seed3": ("lstm", 0.2, 7),
    }


def test_variants_that_begin_alike_are_named_in_full():
    variants = [{"network": {"cell": "gru", "width": width}} for width in (8, 16)]
    assert list(expand_sweep({"sweep": {"variants": [*variants, {}]}})) == ["gru_width8", "gru_width16", "default"]


def test_a_sweep_gives_mean_and_spread(tmp_path):
    shutil.copy(FIXTURES / "marked.txt", tmp_path)
    (tmp_path / "s.toml").write_text(
        '[data]\ntrain = "marked.txt"\n[hmm]\n[sweep]\nhmm.states = [1, 2]\nseed = [0, 1]\n'
    )
    printed = output_of("train", "s.toml", cwd=tmp_path)
    assert [line.split()[:2] for line in printed.splitlines()[1:]] == [["1", "2"], ["2", "2"]] and "±" in printed
    assert (tmp_path / "output" / "s" / "summary.md").exists()
    assert "±" in output_of("compare", "output/s", "--format", "markdown", cwd=tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[network]\nwidht = 3", "no setting network.widht. Did you mean network.width"),
        ("[netwrok]", "Did you mean network"),
        ('[network]\ncell = "rnn"', "one of gru, lstm"),
        ("[network]\nwidth = 0", "at least 1"),
        ("[training]\nepochs = true", "a whole number"),
        ("[training]\nlearning_rate = nan", "at least 0"),
        ("[hmm]\n[training]", "no effect"),
        ('corpus = "arrand"', "Give one of"),
        ('encoding = "arabic-9"', "no encoding"),
        ("[sweep]\nseeds = [1]", "Did you mean seed"),
        ("[sweep]\nvariants = [1]", "sweep.variants must be a list of tables"),
        ("[sweep]\nseed = 1", "list of values"),
        ("= 3", "line 3"),
        ("gaps = 10", "data.gaps must be at least 0 and at most 1"),
        ("[training]\nmisspelling = 4", "at most 1"),
        ("[network.words]\ndropout = 50", "at most 1"),
        ("convention = true\n[hmm]", "data.convention would have no effect"),
        ('dev = "~nouser/x"', "no home folder"),
        ("[sweep]\ndata.train = [{}]", "data.train must be a string"),
        (f"gaps = {'9' * 400}", "too large"),
        (f"gaps = {'9' * 5000}", "too long|too large"),
        ('dev = "a\\u0000"', "zero character"),
        ('dev = "C:\\Users\\a.txt"', "single quotes"),
        ('dev = "C:\\temp\\new.txt"', "single quotes"),
        ("[network]\nwhole_words = true", "needs a hidden layer"),
        ("[network]\nspelling = true", "needs misspellings"),
        ("[training]\nint4_table = true", "needs a word level"),
        ("[training.mix]\nother = 1e6", "no .sources.other"),
        ("[training.mix]\ntrain = 0.5", "in characters"),
        ("[[stages]]\nint8 = true", "Move int8"),
        ("[[stages]]\nepoch = 1", "Did you mean stages.epochs"),
        ("[sources.a]\nfiles = 'b'\nlabels = 'self'", "cannot label"),
        ("[sources.a]\nfiles = 'b'\nstandoff = 'c'", "standoff needs labels"),
        (f"[training]\ninit_from = '{STORED / 'hmm'}'", "is an HMM"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, message):
    (tmp_path / "s.toml").write_text(f'[data]\ntrain = "a.txt"\n{text}\n')
    with pytest.raises(DiacritizerError, match=message):
        read_settings(tmp_path / "s.toml")


def test_a_users_corpus_is_read_as_it_was_saved(tmp_path, capsys):
    lines = MARKED.splitlines()
    messy = [f"<p>{line}</p>" for line in lines] + ["", lines[0], strip(lines[1]), "ذَهَبَ الولد إلى البيت", "Chapter 2"]
    (tmp_path / "messy.txt").write_bytes("\r\n".join(messy).encode("utf-16"))
    split, _ = load_split(DataSettings(train=(str(tmp_path / "messy.txt"),), encoding="utf-16"))
    assert "left out 4 (1 without marks, 1 only partly marked, 1 without Arabic, 1 repeated)" in capsys.readouterr().err
    assert split == load_split(DataSettings(train=(str(FIXTURES / "marked.txt"),)))[0]
    with pytest.raises(DiacritizerError, match="messy.txt.*data.encoding"):
        load_split(DataSettings(train=(str(tmp_path / "messy.txt"),)))
    with pytest.raises(DiacritizerError, match="24 sharing text with dev"):
        load_split(DataSettings(train=(str(FIXTURES / "marked.txt"),), dev=(str(FIXTURES / "marked.txt"),)))


def test_the_tool_loads_no_training_library():
    program = f"""import sys, diacritizer, diacritizer.runs
diacritizer.diacritize("باب"), diacritizer.runs.compare([{str(STORED)!r}]).format()
print(sorted({{"theano", "lasagne", "gensim", "scipy", "onnx"}} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
