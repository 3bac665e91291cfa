"""Dask and Hugging Face `datasets` with two worker processes each. `make test-workers` runs these."""

import os

import pytest

from diacritizer import Diacritizer, strip
from tests.support import MARKED

pytestmark = pytest.mark.workers
LINES = strip(MARKED).splitlines() * 4


def test_dask():
    import dask.bag
    from dask.distributed import Client

    diacritizer = Diacritizer(pausal=True, words=["مِيلَانُو"])
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        marked = dask.bag.from_sequence(LINES, npartitions=4).map_partitions(diacritizer).compute()
        on_each_worker = client.run(lambda: (os.getpid(), diacritizer(LINES[0])))
    assert marked == diacritizer(LINES)
    assert {text for _, text in on_each_worker.values()} == {marked[0]}
    assert len({pid for pid, _ in on_each_worker.values()} - {os.getpid()}) == 2


def test_datasets(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    from datasets import Dataset

    diacritizer = Diacritizer(pausal=True)
    expected = diacritizer(LINES)  # the model has run here before the workers are forked
    marked = Dataset.from_dict({"text": LINES}).map(
        lambda batch: {"marked": diacritizer(batch["text"]), "pid": [os.getpid()] * len(batch["text"])},
        batched=True,
        num_proc=2,
    )
    assert diacritizer(marked["text"]) == list(marked["marked"]) == expected
    assert os.getpid() not in set(marked["pid"])
