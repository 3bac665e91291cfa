"""Taking the added marks out of the output gives back the input, for every kind of model."""

import re
import unicodedata
from functools import cache

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from diacritizer import Diacritizer, strip
from diacritizer.documents import blocks
from diacritizer.runtime import chunks
from diacritizer.text.alphabet import LABELS, LETTERS, MARKS, SUKUN, TANWEENS, WORD
from diacritizer.text.marks import take_apart
from tests.support import STORED, any_text, mixed_text, only_marks_were_added

MODELS = [None, STORED / "network", STORED / "window", STORED / "hmm"]
OPTIONS = [{}, {"pausal": True}, {"case_endings": False}, {"partial": True}, {"words": ("بَاب", "لَا")}]
every_model = pytest.mark.parametrize("model", MODELS, ids=["bundled", "network", "window", "hmm"])


@cache
def tool(model, **options):
    return Diacritizer(model, **options)


@every_model
@settings(max_examples=250)
@given(text=any_text | mixed_text, options=st.sampled_from(OPTIONS))
@example(text="ﻻٌ", options={})
def test_nothing_but_marks_is_added_and_only_to_letters(model, text, options):
    marked = tool(model, **options)(text)
    assert only_marks_were_added(text, marked)
    (bare, before), (_, after) = take_apart(text), take_apart(marked)
    for character, had, has in zip(" " + bare, before, after, strict=True):
        if had != has:
            assert unicodedata.name(character).startswith(
                ("ARABIC LETTER", "ARABIC LIGATURE", "ARABIC HAMZA", "ARABIC MADDAH")
            )
            assert sorted(has) in map(sorted, LABELS)


@every_model
@given(text=mixed_text)
def test_overwrite_forgets_the_marks_on_letters(model, text):
    marked = tool(model, overwrite=True)(text)
    assert strip(marked) == strip(text)
    plain = " ".join(WORD.findall(text))
    assert tool(model, overwrite=True)(plain) == tool(model)(strip(plain))


@every_model
@given(text=st.text(LETTERS + "    ", max_size=40))
def test_every_label_is_legal(model, text):
    for word in WORD.findall(tool(model)(text)):
        assert word[1:2] != SUKUN or strip(word) == "بن"
        assert not re.search(f"[{TANWEENS}](?![اىو]?[{MARKS}]*$)", word)
        assert sum(map(word.count, TANWEENS)) <= 1


@given(text=mixed_text, options=st.sampled_from([*OPTIONS, {"overwrite": True}]))
@example(text="ءًء", options={})
def test_an_analysis_points_into_its_texts(text, options):
    analysis = tool(None, **options).analyze(text)
    assert (analysis.text, analysis.marked) == (text, tool(None, **options)(text))
    for word in analysis.words:
        assert {strip(reading.marked) for reading in [word, *word.alternatives]} == {strip(text[word.start : word.end])}
        assert word.marked in analysis.marked
        assert all(0 <= other.confidence <= word.confidence <= 1 for other in word.alternatives)


@given(text=st.lists(mixed_text, max_size=12).map("".join), cuts=st.lists(st.integers(0, 200), max_size=5))
def test_blocks_keep_the_text_however_it_arrives(text, cuts):
    with pytest.MonkeyPatch.context() as patch:
        for name, size in (("BLOCK", 10), ("LONGEST_LINE", 24)):
            patch.setattr(blocks, name, size)
        patch.setattr(chunks, "CONTEXT", 8)
        bounds = [0, *sorted(cuts), len(text) + 200]
        streamed = "".join(tool(None).stream(text[start:end] for start, end in zip(bounds, bounds[1:], strict=False)))
        assert streamed == tool(None)(text) == tool(None).analyze(text).marked
        assert only_marks_were_added(text, streamed)
