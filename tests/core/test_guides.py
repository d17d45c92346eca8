"""The commands of the README and of the guides work, in order, in an empty folder."""

import re
import shlex

import pytest

from tests.plugins.support import forget_plugins
from tests.support import QUICK_BODIES, ROOT, SHORT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("guide-*.md"))]
SMALL = [*SHORT, "search.finals=0.01", "search.stages=[{method: ga, population: 8}]"]
IN_A_WINDOW = "edit", "play"  # which have tests of their own, under Xvfb


def on_small_bounds(words):
    """The same command with a tiny search, and with a small picture in the place of a window."""
    words = [word for word in words if word != "--watch"]
    for flag in {"--time", "--generations"}.intersection(words):
        del words[(place := words.index(flag)) : place + 2]
    if "--seeds" in words:
        words[words.index("--seeds") + 1] = "2"
    if words[0] in ("evolve", "study"):
        settings = QUICK_BODIES if words[1] == "bodies" else [*SMALL, "search.time=null"]
        words += [word for setting in settings for word in ("--set", setting)]
        words += ["--generations", "2"] * (words[1] != "bodies")
        words += ["--no-audit"] if words[0] == "evolve" else ["--workers", "1"]
    if words[0] == "replay":
        words += ["--set", "trials.report=1"]
        words += ["--duration", "0.2", *["--export", "window.png"] * ("--export" not in words)]
    return words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_run(page, cli, tmp_path, request):
    request.addfinalizer(forget_plugins)
    text = page.read_text("utf-8")
    for name, code in re.findall(r"`(\w+\.py)`:\n\n```python\n(.*?)```", text, re.S):
        (tmp_path / name).write_text(code, "utf-8")
    lines = "".join(re.findall(r"```sh\n(.*?)```", text, re.S)).splitlines()
    typed = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("evogait ")]
    commands = [on_small_bounds(words) for words in typed if words[0] not in IN_A_WINDOW]
    assert len(commands) > 3
    for words in commands:
        outcome = cli(*words)
        assert outcome.status == 0, (words, outcome.err)
