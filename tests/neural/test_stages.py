"""Fine-tuning, stages and sources, through settings files."""

import shutil

import pytest

from diacritizer import DiacritizerError, diacritize, score, strip
from diacritizer.corpus.standoff import standoff_record
from diacritizer.neural.training import Trainer
from diacritizer.runs import read_settings, train_run
from tests.support import FIXTURES, MARKED, STORED

LINES = MARKED.splitlines()
STAGED = """
init_from = "start"
[data]
dev = "dev.txt"
[sources]
gold = { files = "gold" }
prose = { files = "prose.txt", labels = "self" }
[training]
batch_characters = 100
learning_rate = 0.03
table_rate = 1
threads = 1
[[stages]]
epochs = 2
mix = { gold = 600 }
[[stages]]
epochs = 1
mix = { gold = 1000, prose = 1200 }
"""


@pytest.fixture
def trained(tmp_path):
    """Trains a settings file's text, beside a stored run and some files."""
    shutil.copytree(STORED / "network", tmp_path / "start")
    shutil.copy(FIXTURES / "marked.txt", tmp_path)
    (tmp_path / "gold").mkdir()
    for name, lines in (("dev.txt", LINES[:3]), ("gold/a.txt", LINES[2:]), ("prose.txt", map(strip, LINES))):
        (tmp_path / name).write_text("\n".join(lines), "utf-8")

    def train(text, folder="run", **options):
        (tmp_path / "s.toml").write_text(text)
        return train_run(read_settings(tmp_path / "s.toml")[""], tmp_path / folder, **options)

    return train


def test_fine_tuning_starts_from_the_weights_and_takes_their_shape(trained):
    run = trained(
        'init_from = "start"\n[data]\ntrain = "marked.txt"\n[training]\nlearning_rate = 0\ntable_rate = 0\nepochs = 1'
    )
    before, after = (diacritize(strip(MARKED), model=model) for model in (STORED / "network", run.folder))
    assert score(before, after).der < 3
    assert (
        run.record["settings"]["network"]["words"]["table_rows"] == 200 and run.record["settings"]["training"]["int8"]
    )
    assert (run.record["settings"]["init_from"], len(run.record["data"]["sources"]["init_from"])) == ("start", 64)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[network]\nwidth = 9", "network.width must stay 8"),
        ("[network.words]\ntable_rows = 300", "table_rows must stay 200"),
    ],
)
def test_fine_tuning_cannot_change_the_shape(trained, tmp_path, text, message):
    with pytest.raises(DiacritizerError, match=message):
        trained(f'init_from = "start"\n[data]\ntrain = "marked.txt"\n{text}')
    assert not (tmp_path / "run").exists()


def test_stages_read_their_own_mixes_and_only_those_begun_are_fixed(trained, tmp_path, monkeypatch):
    whole = trained(STAGED, "whole").record
    assert [(epoch["stage"], round(epoch["characters"], -2)) for epoch in whole["curve"]] == [
        (1, 600),
        (1, 600),
        (2, 2200),
    ]
    assert whole["data"]["words"]["gold"]["words_removed"] == len(LINES[2].split())

    run_stage = Trainer.run_stage
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):

        def stop_before_the_second(trainer, stage, *others):
            if stage == 2:
                raise KeyboardInterrupt
            run_stage(trainer, stage, *others)

        patch.setattr(Trainer, "run_stage", stop_before_the_second)
        trained(STAGED.replace("gold = 1000", "gold = 5000"))
    assert diacritize("باب", model=tmp_path / "run" / "prepared" / "stage-1.onnx") != "باب"
    with pytest.raises(DiacritizerError, match="stages.1.mix.gold changed"):
        trained(STAGED.replace("gold = 600", "gold = 700"), resume=True)
    resumed = trained(STAGED, resume=True).record
    assert [epoch["loss"] for epoch in resumed["curve"]] == [epoch["loss"] for epoch in whole["curve"]]
    assert resumed["scores"] == whole["scores"] and not (tmp_path / "run" / "prepared").exists()


def test_a_source_with_standoff_records_keeps_their_sentences_alone(trained, tmp_path, capsys):
    (tmp_path / "more.txt").write_text("وصل القطار إلى المحطة متأخرا. ثم كتب الدرس في دفتر جديد.", "utf-8")
    records = map(standoff_record, ["ثم كُتِبَ الدرس في دفتر جديد.", "هذه جُمْلَةٌ من نص آخر."])
    (tmp_path / "records.txt").write_text("\n\n".join(records))
    record = trained(STAGED.replace('"prose.txt"', '"more.txt", standoff = "records.txt"')).record
    assert record["data"]["words"]["prose"]["words"] == 6
    assert "prose: found the sentences of 1 of 2 stand-off records" in capsys.readouterr().err
    assert record["settings"]["sources"]["prose"]["standoff"] == ["records.txt"]
    assert "sources.prose/2/records.txt" in record["data"]["sources"]
