"""The checks pass the built-ins and the examples, and each names the fault that it is there for."""

import re

import pytest

import evogait
from controllers import CONTROLLERS
from evolution.optimisers import STAGES
from tests.plugins.support import ALL_FOUR, FILES, edited
from tests.support import ROOT
from worlds.plugin_tallies import ALWAYS, OF_MANNERS
from worlds.tasks import TASKS
from worlds.terms import TERMS

# Other optimisers need more than a hill to climb: episodes, or gait measures.
_PLAIN_STAGES = [STAGES[name] for name in ("random", "ga", "ascent", "anneal", "cma")]
BUILT_IN = [*CONTROLLERS.values(), *TASKS.values(), *TERMS.values(), *_PLAIN_STAGES]
WAVE = "sin(2 * math.pi * (memory[0] - lag))"
COUNT = 'results.tallies["footfalls"] / results.duration'


@pytest.mark.parametrize("kind", BUILT_IN, ids=lambda kind: kind.__name__)
def test_a_built_in_passes(kind):
    assert len(evogait.check_plugin(kind)) >= 3


@pytest.mark.parametrize("name", FILES)
def test_an_example_passes(cli, name):
    outcome = cli("check", FILES[name])
    assert outcome.status == 0 and outcome.out.count(f" {name}: ") >= 3


def test_the_docs_show_the_oscillator_and_every_tally():
    page, source = (ROOT / "docs/plugins.md").read_text("utf-8"), FILES["oscillator"].read_text()
    assert len(source.splitlines()) < 50
    assert re.findall(r"```python\n(.*?)```", page, re.S)[0] in source
    assert [name for name in ALWAYS + OF_MANNERS if f"`{name}`" not in page] == []


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("oscillator", "import math", "import mathh", "line 6: ModuleNotFoundError"),
        ("oscillator", "return 1 ", "return ( ", r"line \d+: SyntaxError"),
        ("oscillator", "@evogait.register", "", "registers nothing"),
        ("oscillator", '= "oscillator"', '= "sine"', "'sine' is built in"),
        ("oscillator", "def genes", "def gene", "must define genes"),
        ("oscillator", "@staticmethod", "", "needs a @staticmethod act"),
        ("oscillator", "0.5, self.fastest", "self.fastest, 0.5", "lower end first"),
        ("oscillator", "return 1 ", "return 0 ", "line 38: IndexError"),
        ("oscillator", "-1.0, 1.0", "-2.0, 2.0", "outside -1 to 1"),
        ("oscillator", "return True", "return", "return True"),
        ("oscillator", "pace = 1.0", "pace = parameters[0] = 1.0", "writes to `parameters`"),
        ("shuttle", "rng.uniform", "np.random.uniform", "from `rng` alone"),
        ("shuttle", 'tallies["closeness_sum"]', 'tallies["time"]', "for doing nothing"),
        ("shuttle", 'tallies["closeness_sum"]', 'tallies["turn"] / 1e3', "in every tick"),
        ("shuttle", "np.column_stack([x, np.zeros_like(x)])", "x", "rows of x and y"),
        ("footfalls", '"cost"', '"price"', "must be one of reward, cost, manner"),
        ("footfalls", COUNT, "1.0", "for each genome and trial"),
        ("footfalls", COUNT, "results.speed / 0", "NaN or infinity"),
        ("footfalls", COUNT, "results.speed - results.speed.mean()", "one trial change another"),
        ("footfalls", '["footfalls"]', '["footfall"]', "did you mean 'footfalls'"),
        ("footfalls", '["footfalls"]', '["work_sum"]', "reads_manners = True"),
        ("footfalls", '["footfalls"]', '["energy"]', "is no tally"),
        ("cross_entropy", "rng.normal", "np.random.normal", "differs when resumed"),
        ("cross_entropy", "argsort(-fitness", "argsort(fitness", "does not climb"),
        ("cross_entropy", '"best": best}', '"best": None}', "only numbers"),
        ("cross_entropy", 'len(state["mean"]))', "1)", "line 25: ValueError"),
    ],
)
def test_a_fault_is_named(cli, tmp_path, name, old, new, message):
    outcome = cli("check", edited(tmp_path, name, old, new))
    assert outcome.status == 2 and re.search(message, outcome.err), outcome.err


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ("max([lag, swing])", "line 42: numba cannot compile .* keep what it needs in `memory`"),
        ("1.0 if lag > 0.5 else 0.0", "line 42: numba cannot compile .* `where`"),
    ],
)
def test_what_numba_cannot_compile_is_explained_in_a_few_lines(tmp_path, new, message):
    with pytest.raises(evogait.InputError, match=message) as refusal:
        evogait.check_plugin(edited(tmp_path, "oscillator", WAVE, new))
    assert len(refusal.value.problem) < 400


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("oscillator", "return 1 ", "return 0 "), ("footfalls", "results.duration", "results.length")],
)
def test_a_search_refuses_a_faulty_plugin_before_it_writes(tmp_path, name, old, new):
    evogait.load_plugins(*(FILES | {name: edited(tmp_path, name, old, new)}).values())
    with pytest.raises(evogait.InputError, match=rf"{name}.py, line \d+: \w+Error"):
        evogait.evolve(ALL_FOUR, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_two_files_cannot_share_a_name(tmp_path, examples):
    with pytest.raises(evogait.InputError, match="is already Footfalls in"):
        evogait.load_plugins(edited(tmp_path, "footfalls", "cost", "reward"))
    assert TERMS["footfalls"].role == "cost"
