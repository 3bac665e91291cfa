"""The one way from prose to its diacritics: normalize, constrain, predict, decode, render."""

from collections.abc import Mapping
from dataclasses import dataclass

from diacritizer.documents.markup import hide_markup
from diacritizer.errors import DiacritizerError
from diacritizer.runtime.constraints import Constraints, constrain, unconstrained
from diacritizer.runtime.decoding import Readings, decode
from diacritizer.runtime.model import Model
from diacritizer.runtime.options import Options
from diacritizer.runtime.rendering import render
from diacritizer.text.alphabet import is_one_of
from diacritizer.text.edits import Edits
from diacritizer.text.language import only_arabic_lines
from diacritizer.text.misspellings import CONFUSABLE
from diacritizer.text.normalization import NormalizedText, normalize


@dataclass(frozen=True)
class Prediction:
    """Some prose, with the result of every step but the last."""

    prose: str
    text: NormalizedText
    constraints: Constraints
    readings: Readings
    options: Options

    def edits(self, rank: int = 0) -> Edits:
        """The changes to the prose that write each word's best reading, or the one of another rank."""
        return render(self.text, self.constraints, self.readings, rank, self.options)

    @property
    def marked(self) -> str:
        return self.edits().apply(self.prose)


def predict(
    prose: str, model: Model, options: Options, count: int = 1, settled: Mapping[int, str] | None = None
) -> Prediction:
    """Diacritize prose that has one passage on each line. A passage's result does not depend on the others.

    Memory grows with the prose, so give a long text in blocks of some 150,000 characters.

    Args:
        count: how many readings to keep for each word, up to `decoding.BEAM`. The best is the same for any count.
        settled: readings that the user has chosen, by the offset at which each word begins. Such a word takes
            exactly these diacritics in place of its own, and steers its neighbours. The options still style it.
    """
    if options.fix_spelling and not model.reads_spelling:
        raise DiacritizerError(f"{model.path} was not trained to fix spelling. The bundled model was.")
    # A tab parts two fields. In training text it is only a space.
    text = normalize(only_arabic_lines(hide_markup(prose).replace("\t", "\n")))
    return _decoded(prose, text, constrain(text, options, settled), model, options, count)


def predict_unconstrained(prose: str, model: Model) -> Prediction:
    """The model's likeliest labels with no rule applied, which is what the papers scored."""
    text = normalize(hide_markup(prose))
    return _decoded(prose, text, unconstrained(text), model, Options(), count=1)


def _decoded(
    prose: str, text: NormalizedText, constraints: Constraints, model: Model, options: Options, count: int
) -> Prediction:
    # A letter in a presentation form, or with a combining hamza, is left as it was typed.
    suspects = (
        text.writable & (text.typed == text.codes) & is_one_of(text.codes, CONFUSABLE) if options.fix_spelling else None
    )
    readings = decode(model.predict(text, constraints.hints), constraints, count, suspects)
    return Prediction(prose, text, constraints, readings, options)
