import re

from tests.support import ROOT

TOP_TO_BOTTOM = [
    "cli",
    "server",
    "runs",
    "neural",
    "runtime",
    "hmm",
    "corpus",
    "scoring",
    "documents",
    "modelspec",
    "text",
    "display",
]


def test_a_folder_imports_only_from_below_and_only_neural_from_the_training_stack():
    for level, folder in enumerate(TOP_TO_BOTTOM):
        for path in (ROOT / "diacritizer" / folder).rglob("*.py"):
            imported = re.findall(r"^\s*(?:from|import) (?:diacritizer\.)?(\w+)", path.read_text("utf-8"), re.MULTILINE)
            forbidden = TOP_TO_BOTTOM[:level] + ["theano", "lasagne", "gensim"] * (folder != "neural")
            assert not set(imported) & set(forbidden), path
