from unittest import mock

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from diacritizer import DiacritizerError, score
from diacritizer.cli.score import command
from diacritizer.scoring.alignment import align, align_labels
from diacritizer.scoring.mlf import align_mlfs, format_mlf, parse_mlf


def counts(alignment):
    return list(
        zip(
            *(
                values.tolist()
                for values in (alignment.hits, alignment.deletions, alignment.substitutions, alignment.insertions)
            ),
            strict=True,
        )
    )


def whole_table(reference, output):
    """Cells of (cost, H, D, S, I). Of equal costs, `min` keeps the first."""
    row = [(7 * j, 0, 0, 0, j) for j in range(len(output) + 1)]
    for expected in reference:
        above, row = row, [tuple(np.add(row[0], (7, 0, 1, 0, 0)))]
        for j, found in enumerate(output):
            diagonal = (0, 1, 0, 0, 0) if expected == found else (10, 0, 0, 1, 0)
            moves = np.add([above[j], above[j + 1], row[j]], [diagonal, (7, 0, 1, 0, 0), (7, 0, 0, 0, 1)])
            row.append(tuple(min(moves, key=lambda cell: cell[0])))
    return row[-1][1:]


@pytest.mark.parametrize(
    ("reference", "output", "expected"),
    [
        ("ab", "ba", (1, 1, 0, 1)),
        ("abc", "cde", (1, 2, 0, 2)),
        ("abcdexy", "xyfghij", (0, 0, 7, 0)),
        ("aua", "uau", (2, 1, 0, 1)),
        ("ab", "", (0, 2, 0, 0)),
    ],
)
def test_worked_examples(reference, output, expected):
    assert counts(align_labels([reference], [output])) == [expected]


def test_khorsheeds_figure_6():
    reference = list(range(25))
    assert align_labels([reference], [[99, *reference[1:12], *reference[13:]]]).tallies["correction_rate"].percent == 92


@given(st.lists(st.tuples(st.text("abc", max_size=14), st.text("abcd", max_size=14)), min_size=1, max_size=6))
def test_the_band_finds_what_the_whole_table_does(pairs):
    assert counts(align_labels(*zip(*pairs, strict=True))) == [whole_table(*pair) for pair in pairs]


def test_a_line_of_100_000_labels_is_aligned():
    reference = np.arange(100_000) % 15
    output = np.where(np.arange(100_000) % 500 == 0, 99, reference)
    assert counts(align([reference], [output])) == [(99_800, 0, 200, 0)]


def test_past_the_limit_only_the_correction_rate_is_refused():
    result = score("بَ" * 100_000, "بُ" * 100_000)
    assert (result.as_dict()["der"], result.as_dict()["correction_rate"]) == (100, None)
    with pytest.raises(DiacritizerError, match="2,000,000,000 cells"):
        _ = result.correction_rate


def test_a_line_that_is_too_long_is_named_and_tried_once():
    result = score("بَ\n\n" + "بَ" * 100_000, "بَ\n\n" + "بُ" * 100_000)
    with mock.patch("diacritizer.scoring.alignment.align", wraps=align) as aligning:
        with pytest.raises(DiacritizerError, match="Line 3 has"):
            _ = result.alignment
        assert result.as_dict()["accuracy"] is None
    assert aligning.call_count == 1


def test_each_line_of_a_text_is_a_sentence_with_one_label_between_words():
    result = score("«بَبُ، بِ»\n\n12\nبَ بُبَ.\nبَ", "بَبُ بِ\n\n\nبَ بَبَ\nبَ")
    assert counts(result.alignment) == [(4, 0, 0, 0), (0, 0, 0, 0), (0, 0, 0, 0), (3, 0, 1, 0), (1, 0, 0, 0)]


def test_label_files_pair_by_name_and_give_hresults_lines():
    reference = parse_mlf(format_mlf({"s1": ["Mfa", "Non"], "s2": ["Mso"], "s3": ["Mka"]}))
    output = parse_mlf('#!MLF!#\r\n"out/s2.rec"\r\n0 100 Mso -3.5\r\n.\r\n"*/s1.rec"\r\nMfa -1.0\r\n.\r\n')
    assert align_mlfs(reference, output).summary() == (
        "SENT: %Correct=50.00 [H=1, S=1, N=2]\nWORD: %Corr=66.67, Acc=66.67 [H=2, D=1, S=0, I=0, N=3]"
    )
    with pytest.raises(DiacritizerError, match="s3 is not in the reference"):
        align_mlfs(output, reference)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('"a.lab"\nMfa\n', "cut short"),
        ("Mfa\n", "line 2"),
        ('"a.lab"\n.\n"x/a.lab"\n.\n', "twice"),
        ('"a.lab"\n"b.lab"\n.', "line 3"),
    ],
)
def test_broken_label_files(body, message):
    with pytest.raises(DiacritizerError, match=message):
        parse_mlf("#!MLF!#\n" + body)


def test_of_an_n_best_list_the_first_alternative_counts():
    text = '#!MLF!#\n"*/a.rec"\n0 1 x -1.0\n1 2 y -2.0\n///\n0 2 z -9.0\n///\nw\n.\n"*/b.rec"\n///\nx\n.\n'
    assert parse_mlf(text) == {"a": ["x", "y"], "b": []}


@pytest.mark.parametrize(
    ("line", "label"),
    [
        (r"0 100 \330\250\331\216 -3.5", "بَ"),
        ("بَ", "بَ"),
        (r'"\"QUOTE"', '"QUOTE'),
        (r"\"QUOTE", '"QUOTE'),
        ("'\"QUOTE'", '"QUOTE'),
        (r"\042QUOTE", '"QUOTE'),
        ('"\'s"', "'s"),
        ("'.'", "."),
        (r"\.", "."),
        ('0 5 "a b" -1', "a b"),
        (r"a\ b\\", "a b\\"),
        ("'s", "'s"),
    ],
)
def test_htks_quoting_is_read(line, label):
    assert parse_mlf(f'#!MLF!#\n"*/a.lab"\n{line}\n.\n') == {"a": [label]}


@pytest.mark.parametrize(
    ("path", "name"),
    [(r"*/\330\2501.rec", "ب1"), (r"C:\data\001.lab", "001"), (r"data\201.lab", "201"), (r"C:\\data\\s1.lab", "s1")],
)
def test_sentence_names_may_be_escaped_or_windows_paths(path, name):
    assert list(parse_mlf(f'#!MLF!#\n"{path}"\n.\n')) == [name]


def test_htks_quoting_is_written():
    written = format_mlf({"ب": ["ب", ".", "'a", '"a', "a b"]}).splitlines()[1:]
    assert written == [r'"*/\330\250.lab"', r"\330\250", r"\.", r"\'a", r"\"a", r"a\040b", "."]


@given(st.lists(st.text(" \n\\\"'./*#1a-ب\u2028") | st.sampled_from(["///", "#!MLF!#", '"*/a.lab"', "1 2 3"])))
def test_any_labels_survive_a_label_file(labels):
    assert parse_mlf(format_mlf({'s "ب': labels})) == {'s "ب': labels}


def test_the_command_names_missing_sentences_and_reads_escapes_in_the_given_encoding(tmp_path):
    gold, output = tmp_path / "gold.mlf", tmp_path / "output.mlf"
    gold.write_text('#!MLF!#\n"*/a.lab"\nب\n.\n"*/b.lab"\nب\n.\n', "cp1256")
    output.write_text('#!MLF!#\n"*/a.rec"\n\\310\n.\n')
    printed = CliRunner().invoke(command, [str(gold), str(output), "--encoding", "cp1256"]).output
    assert "%Corr=100.00" in printed and "lacks 1 of the reference's 2 sentences" in printed and "'b'" in printed
    with pytest.raises(DiacritizerError, match="line 3: the octal escapes are not utf-8"):
        parse_mlf(output.read_text())
