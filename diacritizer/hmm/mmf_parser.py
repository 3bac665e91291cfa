"""Read HTK's text model files (MMF) of discrete models in one stream, with tied states and transitions."""

import re
from collections.abc import Callable, Container

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.hmm.models import Array, ModelSet, are_distributions
from diacritizer.scoring.htk_strings import unquote

#: A DPROB value is `LOG_SCALE` times a probability's logarithm, or `IMPOSSIBLE` for one too small to store.
LOG_SCALE, IMPOSSIBLE = -2371.8, 32767
#: An observation file stores a symbol in 16 bits.
_MOST_SYMBOLS = 32767
# Unlike a label, a number or a bare name here also ends where a keyword opens.
_TOKEN = re.compile(r"""<\w+>|~[a-zA-Z]|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?:\\.|[^\s<])+|<""")
_OPTION = re.compile(r"<(?:STREAMINFO|VECSIZE|DISCRETE(?:_\w)*|NULLD|DIAGC)>|\d+")


class MmfParser:
    """One method for each part of the grammar. Each consumes its tokens, or raises a `DiacritizerError`."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = _TOKEN.finditer(text)
        self._next = next(self._tokens, None)
        self._offset = 0  # of the token last taken
        self._tied: dict[str, dict[str, Array]] = {"~S": {}, "~T": {}}

    def parse(self) -> tuple[list[str], ModelSet]:
        models: dict[str, tuple[Array, Array]] = {}
        while self._next:
            macro = self._take().upper()
            if macro == "~O":
                self._skip_options()
            elif macro == "~H":
                name = self._new_name(models)
                models[name] = self._model()
            elif macro in self._tied:
                name = self._new_name(self._tied[macro])
                self._tied[macro][name] = self._state() if macro == "~S" else self._transitions()
            else:
                raise self._unexpected(macro, "~o, ~h, ~s or ~t")
        if not models:
            raise DiacritizerError("This HTK model file defines no model.")
        transitions, emissions = zip(*models.values(), strict=True)
        if len({table.shape for table in emissions}) > 1:
            raise DiacritizerError("The models in this HTK file differ in their numbers of states or symbols.")
        return list(models), ModelSet(np.stack(transitions), np.stack(emissions))

    def _model(self) -> tuple[Array, Array]:
        """Its transitions (S + 2, S + 2) and emissions (S, F)."""
        self._expect("<BEGINHMM>")
        self._skip_options()
        self._expect("<NUMSTATES>")
        size = self._integer(3, len(self._text))
        states = {}
        for _ in range(size - 2):
            self._expect("<STATE>")
            number = self._integer(2, size - 1)
            if number in states:
                raise self._error(f"state {number} comes twice")
            states[number] = self._tied_or("~S", self._state)
        transitions = self._tied_or("~T", self._transitions)
        if len(transitions) != size or len(set(map(len, states.values()))) > 1:
            raise self._error("the sizes of this model's states and transitions do not match")
        self._expect("<ENDHMM>")
        return transitions, np.stack([states[number] for number in sorted(states)])

    def _state(self) -> Array:
        """(F,): the probability of each symbol."""
        self._expect("<NUMMIXES>")
        symbols = self._integer(1, _MOST_SYMBOLS)
        if self._peek() == "<STREAM>":
            self._take()
            self._integer(1, 1)
        self._expect("<DPROB>")
        values: list[int] = []
        while len(values) < symbols:
            value, repeats, copies = self._take().partition("*")
            count = self._integer(1, symbols - len(values), copies) if repeats else 1
            values += [self._integer(0, IMPOSSIBLE, value)] * count
        return np.where(np.equal(values, IMPOSSIBLE), 0, np.exp(np.divide(values, LOG_SCALE)))

    def _transitions(self) -> Array:
        self._expect("<TRANSP>")
        size = self._integer(3, len(self._text))
        tokens = [self._take() for _ in range(size * size)]
        try:
            table = np.reshape([float(token) for token in tokens], (size, size))
        except ValueError as error:
            raise self._error(f"expected {size * size} transition probabilities") from error
        if not are_distributions(table[:-1]) or table[-1].any():
            raise self._error("each row of transitions must be probabilities that sum to 1, and the last row zeros")
        return table

    def _tied_or(self, macro: str, in_place: Callable[[], Array]) -> Array:
        if self._peek() != macro:
            return in_place()
        self._take()
        if (name := self._name()) not in self._tied[macro]:
            raise self._error(f"{macro.lower()} {name[:40]!r} is used before it is defined")
        return self._tied[macro][name]

    def _skip_options(self) -> None:
        while _OPTION.fullmatch(self._peek()):
            self._take()

    def _new_name(self, defined: Container[str]) -> str:
        if (name := self._name()) in defined:
            raise self._error(f"{name[:40]!r} is defined twice")
        return name

    def _name(self) -> str:
        try:
            return unquote(self._take())
        except UnicodeError as error:
            raise self._error("the octal escapes in this name are not UTF-8") from error

    def _integer(self, least: int, most: int, token: str | None = None) -> int:
        token = self._take() if token is None else token
        if not (re.fullmatch("[0-9]{1,9}", token) and least <= int(token) <= most):
            raise self._error(f"the number {token[:40]!r} is out of range, or not a whole number")
        return int(token)

    def _expect(self, keyword: str) -> None:
        if (token := self._take().upper()) != keyword:
            raise self._unexpected(token, keyword)

    def _peek(self) -> str:
        return self._next[0].upper() if self._next else ""

    def _take(self) -> str:
        if not (token := self._next):
            raise DiacritizerError("This is not a whole HTK model file: it is cut short.")
        self._offset, self._next = token.start(), next(self._tokens, None)
        return token[0]

    def _unexpected(self, token: str, wanted: str) -> DiacritizerError:
        shown = token.lower() if token.startswith("~") else token[:40]
        return self._error(f"expected {wanted}, not {shown!r}. Only discrete models in one stream are read, as text")

    def _error(self, problem: str) -> DiacritizerError:
        line = self._text.count("\n", 0, self._offset) + 1
        return DiacritizerError(f"HTK model file, line {line}: {problem}.")
