import runpy
import sys

import pytest
from PIL import Image

from tests.support import QUICK_FLAGS, ROOT


@pytest.fixture
def demo(cli, monkeypatch):
    """`cli` gives it an empty folder."""
    brief = ["demo.py", "--time", "60", "--generations", "5", "--no-audit", *QUICK_FLAGS]
    monkeypatch.setattr(sys, "argv", brief)
    return lambda: runpy.run_path(str(ROOT / "examples" / "demo.py"), run_name="__main__")


def test_with_no_display_it_writes_a_gif_and_says_where(demo, capsys, tmp_path):
    demo()
    gif = tmp_path.resolve() / "runs" / "demo" / "champion.gif"
    assert f"Wrote {gif}." in capsys.readouterr().out
    with Image.open(gif) as film:
        assert film.n_frames > 10
