"""The example notebook runs in a real kernel, and what it shows plays in a browser."""

import base64
import contextlib

import nbclient
import nbformat
import pytest

import evogait
from evogait import notebook
from tests.support import ROOT
from tests.viewer.visitor import SKY


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("notebook")


@pytest.fixture(scope="module")
def shown(folder):
    """The outputs of each cell of code, by its last line."""
    book = nbformat.read(ROOT / "examples" / "tour.ipynb", 4)
    cells = [cell for cell in book.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells) and "SECONDS = 30" in cells[0].source
    cells[0].source = cells[0].source.replace("SECONDS = 30", "SECONDS = 2")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT))
        patch.setenv("IPYTHONDIR", str(folder / "ipython"))
        nbclient.execute(book, cwd=folder)
    return {
        cell.source.splitlines()[-1]: [output.data for output in cell.outputs if "data" in output]
        for cell in cells
    }


def test_a_search_shows_its_progress_in_one_place_and_then_its_report(shown):
    progress, report = shown["run"]
    assert '<progress value="1.000"' in progress["text/html"] and "Done" in progress["text/plain"]
    assert report["text/html"].startswith("<iframe") and report["text/plain"].startswith("<Run of")


def test_a_plot_is_a_picture_and_all_text_is_short(shown, folder):
    (figure,) = shown["evogait.plot(run)"]
    assert base64.b64decode(figure["image/png"]).startswith(b"\x89PNG")
    assert max(len(data["text/plain"]) for outputs in shown.values() for data in outputs) < 200
    assert (folder / "hopper.html").exists() and (folder / "hopper.glb").exists()


def test_each_player_works_in_its_frame_and_fits_it(shown, folder, visit):
    markup = [data.get("text/html", "") for outputs in shown.values() for data in outputs]
    (folder / "shown.html").write_text("<meta charset=utf-8>" + "".join(markup), "utf-8")
    visitor, titles = visit(folder / "shown.html", ready="iframe"), []
    for element in visitor["iframe"].all():
        element.scroll_into_view_if_needed()
        frame = element.content_frame
        frame.locator("#view").click(position=SKY)
        assert frame.get_by_role("button", name="Pause").is_visible()
        frame.locator("#wind").press("End")
        assert frame.locator("#live-badge").is_visible()
        frame.locator("#view").click(position=SKY)
        assert frame.locator("html").evaluate("(root) => root.scrollHeight <= innerHeight")
        titles.append(frame.locator("h1").inner_text())
    assert titles == ["luxo", "Race", "fish-chase", "hopper"]
    assert "Audit" in frame.locator("#audit").inner_text()


@pytest.mark.parametrize(
    ("shell", "parent", "is_notebook"),
    [
        ("ZMQInteractiveShell", ["python", "/bin/jupyter-lab", "qtconsole-notes/"], True),
        ("ZMQInteractiveShell", [], True),
        ("SpyderShell", [], False),
        ("InProcessInteractiveShell", [], False),
        ("ZMQInteractiveShell", ["python", "/bin/jupyter-qtconsole"], False),
        ("ZMQInteractiveShell", ["python", "-m", "qtconsole"], False),
        ("ZMQInteractiveShell", ["python", "/bin/jupyter-console.exe"], False),
    ],
)
def test_a_console_that_shows_no_page_gets_a_window(shell, parent, is_notebook, monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.get_ipython", type(shell, (), {"kernel": None}))
    monkeypatch.setattr(notebook, "_parent_command", lambda: parent)
    monkeypatch.setattr(notebook, "show_page", lambda *page: shown.append(page))
    with contextlib.nullcontext() if is_notebook else pytest.raises(evogait.InputError) as refusal:
        evogait.replay("twolink", duration=0.1, overrides={"trials.report": 1})
    assert shown if is_notebook else "needs a window" in str(refusal.value)
