import nbformat
import pytest
from nbclient import NotebookClient

from tests.support import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_committed_with_outputs_and_still_runs(path, tmp_path):
    def cells_with_output():
        return [bool(cell.outputs) for cell in notebook.cells if cell.cell_type == "code"]

    notebook = nbformat.read(path, as_version=4)
    committed = cells_with_output()
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    assert any(committed) and all(now for before, now in zip(committed, cells_with_output(), strict=True) if before)
