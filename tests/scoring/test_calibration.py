import numpy as np
import pytest

from diacritizer import DiacritizerError
from diacritizer.scoring.calibration import Bin, errors_met, reliability


def test_a_worked_table():
    assert reliability([0.0, 0.25, 0.5, 1.0, 0.75], [0, 1, 1, 1, 1], edges=(0, 0.3, 0.5, 1)) == [
        Bin(0, 0.3, words=2, said=0.125, right=0.5, share=0.4),
        Bin(0.5, 1, words=3, said=0.75, right=1, share=0.6),
    ]


def test_a_calibrated_system_is_right_as_often_as_it_says():
    rng = np.random.default_rng(0)
    confidence = rng.random(100_000)
    right = rng.random(100_000) < confidence
    table = reliability(confidence, right)
    assert [row.right for row in table] == pytest.approx([0.25, 0.6, 0.8, 0.945, 0.995], abs=0.01)
    assert sum(row.share for row in table) == pytest.approx(1)
    assert errors_met(confidence, right, 0.1) == pytest.approx(1 - 0.9**2, abs=0.01)


@pytest.mark.parametrize(("checked", "met"), [(0, 0), (0.25, 0.5), (0.5, 2 / 3), (1, 1)])
def test_words_of_equal_confidence_share_their_errors(checked, met):
    for right in ([0, 0, 1, 1], [0, 1, 1, 0]):
        assert errors_met([0.1, 0.9, 0.9, 0.9], right, checked) == pytest.approx(met)
    assert errors_met([0.5], [True], checked) == 1


@pytest.mark.parametrize(("confidence", "right"), [([], []), ([0.5], [1, 1]), ([90], [1]), ([float("nan")], [1])])
def test_bad_words_are_refused(confidence, right):
    with pytest.raises(DiacritizerError):
        reliability(confidence, right)


def test_bad_shares_and_edges_are_refused():
    with pytest.raises(DiacritizerError, match="from 0 to 1, not 10"):
        errors_met([0.5], [True], 10)
    with pytest.raises(DiacritizerError, match="edges"):
        reliability([0.5], [True], edges=(0.6, 1))
