"""The tutorial notebook runs in a real kernel, in which warnings are errors and a search can be interrupted."""

import ast
import threading
from pathlib import Path

import nbformat
import pytest
from jupyter_client import KernelManager
from nbclient import NotebookClient

TUTORIAL = Path(__file__).parents[1] / "examples" / "tutorial.ipynb"

STATUSES = """
print((answer.status, runs.groupby("method").status.unique().map(list).to_dict()))
"""
ENDLESS_SEARCH = """
import pathlib

def tell_of_a_set(figures):
    if "best" in figures:
        pathlib.Path("has a set").touch()

cut_short = calsynth.synthesize(calsynth.Question(puzzle, 5, maximize=True), progress=tell_of_a_set)
print((cut_short.interrupted, sorted(piece.size for piece in cut_short.pieces)))
"""
NEXT_SEARCH = """
print(repr(calsynth.synthesize(calsynth.Question(puzzle, 10)).status))
"""


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    """The tutorial's code cells and then the three above, after they have run."""
    folder, notebook = tmp_path_factory.mktemp("tutorial"), nbformat.read(TUTORIAL, as_version=4)
    notebook.cells += map(nbformat.v4.new_code_cell, [STATUSES, ENDLESS_SEARCH, NEXT_SEARCH])
    kernel, has_ended = KernelManager(), threading.Event()

    def press_stop():
        while not has_ended.wait(0.05):
            if (folder / "has a set").exists():
                return kernel.interrupt_kernel()

    threading.Thread(target=press_stop).start()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONWARNINGS", "error")
        patch.setenv("IPYTHONDIR", str(folder))
        try:
            client = NotebookClient(notebook, km=kernel, timeout=300, shutdown_kernel="immediate")
            client.execute(cwd=folder, cleanup_kc=True)
        finally:
            has_ended.set()
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def printed(cell):
    return ast.literal_eval("".join(output.text for output in cell.outputs))


def test_the_tutorial_shows_a_bar_a_set_a_comparison_and_a_plot(cells):
    outputs = [output for cell in cells for output in cell.outputs]
    text = "".join(output.get("text", "") for output in outputs)
    assert "366/366 dates" in text and "Warning" not in text
    assert "data:image/svg+xml" in cells[1].outputs[-1].data["text/html"]
    assert printed(cells[-3]) == ("found", {"dates": ["found"], "latest": ["found"]})
    assert any("image/png" in output.get("data", {}) for output in outputs)


def test_interrupting_the_kernel_gives_the_best_set_so_far_and_the_next_search_works(cells):
    interrupted, sizes = printed(cells[-2])
    assert (interrupted, len(sizes), sum(sizes)) == (True, 5, 41)
    assert printed(cells[-1]) == "found"
