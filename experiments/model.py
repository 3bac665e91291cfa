"""Build the bundled model from the public corpora: `make model`. Stop it at any time; it resumes."""

from dataclasses import replace
from pathlib import Path

import click

from diacritizer import tomlfiles
from diacritizer.cli.main import run_command
from diacritizer.corpus.evaluation import fadel_dev, modern_dev
from diacritizer.corpus.sources import catalogue, corpus_checksum
from diacritizer.neural.examples import Examples
from diacritizer.neural.mixing import mix
from diacritizer.neural.settings import NetworkSettings, TrainingSettings
from diacritizer.progress import say
from diacritizer.runs.folder import is_finished
from diacritizer.runs.provenance import provenance
from diacritizer.runs.schema import from_table
from diacritizer.runs.training import CHECKPOINT, finish_network, finished_as_asked
from diacritizer.runtime.models import NETWORK_FILE
from experiments import HERE
from experiments.model_data import TEACHERS, prepare


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--rivals", type=click.Path(path_type=Path), required=True, help="The Python that has the teachers.")
@click.option("--device", default="cpu")
def main(folder: Path, rivals: Path, device: str) -> None:
    settings = tomlfiles.loads((HERE / "model.toml").read_text("utf-8"))
    run = folder / "run"
    if is_finished(run):
        finished_as_asked(run, settings)
    else:
        build(settings, folder / "data", run, rivals, device)
    say(f"Try it with `--model {run}`. To bundle it, copy {run / NETWORK_FILE} to diacritizer/runtime/.")


def build(settings: dict, data_folder: Path, run: Path, rivals: Path, device: str) -> None:
    from diacritizer.neural.stack import use_device
    from diacritizer.neural.training import train

    use_device(device)
    made_by = provenance()
    sources, counts = prepare(data_folder, settings["wikipedia_shards"], rivals)
    amounts = [stage for stage in settings["stages"] for _ in range(stage["epochs"])]
    examples, epochs = mix(sources, amounts, settings["seed"])
    network = from_table(NetworkSettings, settings["network"], "network")
    training = replace(
        from_table(TrainingSettings, settings["training"], "training"), epochs=len(epochs), patience=len(epochs)
    )

    dev_lines = {"classical": fadel_dev(), "modern": modern_dev()}
    dev = {name: Examples.from_lines(lines, convention=True) for name, lines in dev_lines.items()}
    run.mkdir(exist_ok=True)
    trained = train(network, training, settings["seed"], examples, dev, run / CHECKPOINT, device, epochs)

    data = {
        "sources": {name: corpus_checksum(name) for name in sources if name in catalogue()},
        "words": counts,
        "model_labelled": {"wikipedia": TEACHERS},
    }
    description = {"settings": settings, "data": data, "provenance": made_by}
    finish_network(
        trained, training.int8, run, description, {"dev": dev_lines["classical"], "modern-dev": dev_lines["modern"]}
    )


if __name__ == "__main__":
    run_command(main)
