"""Files that others wrote, whole and damaged."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from diacritizer import DiacritizerError
from diacritizer.hmm.htk import format_mmf, parse_mmf, unpack_observations
from diacritizer.hmm.model_file import import_hmm
from diacritizer.hmm.models import are_distributions
from diacritizer.hmm.training import flat_start
from tests.support import STORED

TIED = r"""~o
<STREAMINFO> 1 1
<VECSIZE> 1<NULLD><DISCRETE><DIAGC>
~t "shared"
<TRANSP> 4
 0 1 0 0  0 .5 .5 0  0 0 2.5e-01 7.5e-01  0 0 0 0
~s "shared"
<NUMMIXES> 3
<DPROB> 1644*2 32767
~h "\330\250"
<BEGINHMM> <NUMSTATES> 4
<STATE> 2 ~s "shared"
<STATE> 3 <NUMMIXES> 3 <DPROB> 32767*2 0
~t "shared"
<ENDHMM>
~h b<BeginHMM> <NumStates> 4
<State> 3 ~s shared
<State> 2 <NumMixes> 3 <Stream> 1 <DProb> 0 32767*2
<TransP> 4  0 .5 .5 0  0 0 1 0  0 0 0 1  0 0 0 0
<EndHMM>
"""


@pytest.mark.parametrize("text", [TIED, "\ufeff" + TIED.replace("\n", "\r\n")], ids=["plain", "from Windows"])
def test_tied_states_and_transitions_are_read(text):
    names, models = parse_mmf(text)
    assert names == ["ب", "b"]
    np.testing.assert_allclose(models.emissions, [[[0.5, 0.5, 0], [0, 0, 1]], [[1, 0, 0], [0.5, 0.5, 0]]], atol=1e-4)
    assert (models.entry.tolist(), models.exit.tolist()) == ([[1, 0], [0.5, 0.5]], [[0, 0.75], [0, 1]])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (TIED, "", "no model"),
        ("<EndHMM>", "", "cut short"),
        ("~s shared", "~s other", "line 17: ~s 'other' is used before"),
        ("~h b", r'~h "\330\250"', "defined twice"),
        ("~h b", r'~h "\310"', "not UTF-8"),
        ("~h b", '~v "floor" ~h b', "not '~v'"),
        ("<DPROB> 1644*2", "<MEAN> 1644*2", "not '<MEAN>'"),
        ("1644*2", "1644*999999999", "out of range"),
        ("1644*2", "-1644*2", "out of range"),
        ("1644*2", "9" * 5000, "out of range"),
        ("<NUMMIXES> 3\n", "<NUMMIXES> 999999999\n", "out of range"),
        ("2.5e-01", "nan", "sum to 1"),
        ("2.5e-01", "0.9", "sum to 1"),
        ("2.5e-01", "x", "16 transition probabilities"),
        ("<State> 3", "<State> 2", "state 2 comes twice"),
        ("3 <Stream> 1 <DProb> 0 32767*2", "1 <DProb> 0", "do not match"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_model_file_is_refused_with_its_cause(old, new, message):
    with pytest.raises(DiacritizerError, match=message):
        parse_mmf(TIED.replace(old, new))


@given(st.integers(0, len(TIED)), st.integers(0, 40), st.text('019*-.e<>~"\\ \nhst', max_size=4))
def test_any_damage_gives_valid_models_or_one_line(start, length, inserted):
    try:
        names, models = parse_mmf(TIED[:start] + inserted + TIED[start + length :])
    except DiacritizerError as error:
        assert "\n" not in str(error)
    else:
        assert len(names) == len(models.emissions) and are_distributions(models.transitions[:, :-1])


def test_any_name_survives_a_model_file():
    names = ["بَ", '"a', "'a b'", "<ENDHMM>", "a\\"]
    text = format_mmf(names, flat_start(len(names), 1, 2, seed=0))
    assert text.isascii() and parse_mmf(text)[0] == names


def test_an_observation_file_may_end_in_a_checksum():
    content = bytes.fromhex("00000002 000186a0 0002 100a 0001 006e 1234")
    assert unpack_observations(content).tolist() == [0, 109]
    with pytest.raises(DiacritizerError, match="size"):
        unpack_observations(content[:-2])
    with pytest.raises(DiacritizerError, match="below 1"):
        unpack_observations(content.replace(b"\x6e", b"\0"))


def with_first_cell(table, value):
    return [with_first_cell(table[0], value), *table[1:]] if isinstance(table, list) else value


@pytest.mark.parametrize("name", ["transitions", "emissions", "bigram", "models"])
def test_an_hmm_with_a_damaged_table_is_refused(name):
    stored = json.loads((STORED / "hmm" / "model.hmm.json").read_bytes())
    assert import_hmm(stored).bigram.shape == (16, 16)
    table = stored[name]
    shortened = [table[:-1], [row[:-1] for row in table], [table[0][:-1], *table[1:]], [], None, 1, {}]
    altered = [with_first_cell(table, value) for value in ("0.1", None, True, float("nan"), -0.1, 10**400, 0.99, [0])]
    for damaged in shortened + altered:
        with pytest.raises(DiacritizerError, match=f"^m.json is damaged: .*{name}"):
            import_hmm(stored | {name: damaged}, "m.json")
