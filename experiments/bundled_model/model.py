"""Build the bundled model from the public corpora: `make model`. Stop it at any time; it resumes."""

from dataclasses import replace
from pathlib import Path

import click

from diacritizer import tomlfiles
from diacritizer.cli.main import run_command
from diacritizer.corpus.evaluation import fadel_dev, modern_dev
from diacritizer.corpus.sources import catalogue, corpus_checksum
from diacritizer.display.progress import say
from diacritizer.neural.examples import Examples
from diacritizer.neural.mixing import mix
from diacritizer.neural.settings import NetworkSettings, TrainingSettings
from diacritizer.runs.folder import is_finished
from diacritizer.runs.provenance import provenance
from diacritizer.runs.training import finish_network, finished_as_asked
from diacritizer.runtime.loading import NETWORK_FILE
from diacritizer.schema import from_table
from experiments.bundled_model import HERE
from experiments.bundled_model.model_data import TEACHERS, training_text, word_counts


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--baselines", type=click.Path(path_type=Path), required=True, help="The Python that has the teachers.")
@click.option("--device", default="cpu")
def main(folder: Path, baselines: Path, device: str) -> None:
    settings = tomlfiles.loads((HERE / "model.toml").read_text("utf-8"))
    run = folder / "run"
    if is_finished(run):
        finished_as_asked(run, settings)
    else:
        build(settings, folder, baselines, device)
    say(f"Try it with `--model {run}`. To bundle it, copy {run / NETWORK_FILE} to diacritizer/runtime/.")


def build(settings: dict, folder: Path, baselines: Path, device: str) -> None:
    from diacritizer.neural.stack import use_device
    from diacritizer.neural.training import WarmStart, train

    use_device(device)
    made_by = provenance()
    dev_lines = {"classical": fadel_dev(), "modern": modern_dev()}
    dev = {name: Examples.from_lines(lines, convention=True) for name, lines in dev_lines.items()}
    curve: list[dict] = []
    shards = range(0)
    for number, round_ in enumerate(settings["rounds"]):
        seed = settings["seed"] + number
        shards = range(shards.stop, shards.stop + round_["wikipedia_shards"])
        sources = training_text(folder / "data", shards, baselines)
        stages = [stage for stage in round_["stages"] for _ in range(stage["epochs"])]
        used = {name: source for name, source in sources.items() if any(name in stage for stage in stages)}
        examples, epochs = mix(used, stages, seed)
        network = from_table(NetworkSettings, with_words(settings["network"], round_["words"]), "network")
        training = from_table(TrainingSettings, settings["training"] | round_["training"], "training")
        training = replace(training, epochs=len(epochs), patience=len(epochs))
        warm_start = WarmStart(folder / f"round-{number}.npz", round_["weight_decay"]) if number else None
        say(f"Round {number + 1} of {len(settings['rounds'])}")
        checkpoint = folder / f"round-{number + 1}.npz"
        trained = train(network, training, seed, examples, dev, checkpoint, device, epochs, warm_start)
        curve += [entry | {"epoch": len(curve) + entry["epoch"]} for entry in trained.curve]

    data = {
        "sources": {name: corpus_checksum(name) for name in sources if name in catalogue()},
        "words": word_counts(folder / "data", range(shards.stop), baselines),
        "model_labelled": {"wikipedia": TEACHERS},
    }
    description = {"settings": settings, "data": data, "provenance": made_by}
    held_out = {"dev": dev_lines["classical"], "modern-dev": dev_lines["modern"]}
    (folder / "run").mkdir(exist_ok=True)
    finish_network(replace(trained, curve=curve), folder / "run", description, held_out, **settings["storage"])


def with_words(network: dict, words: dict) -> dict:
    return network | {"words": network["words"] | words}


if __name__ == "__main__":
    run_command(main)
