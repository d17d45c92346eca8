"""The public functions take runs and dicts, and refuse a wrong type by name."""

import copy
import inspect
import pickle

import pytest

import evogait
from tests.support import QUICK

BRIEF = {"generations": 3, "overrides": QUICK, "audit": False}
RIGHT = {
    "animate": "walk",
    "evolve": "luxo",
    "history": "run",
    "load_champion": "luxo",
    "load_config": "luxo",
    "load_creature": "luxo",
    "plot": "run",
    "refine": "luxo",
    "replay": "luxo",
    "resume": "run",
    "train": "biped-ppo",
}
"""A first argument for each function."""
SWITCHES = {"audit", "panels", "inline"}  # anything is true or false


@pytest.mark.parametrize("name", [*RIGHT, "evaluate", "trace", "Scorer"])
@pytest.mark.parametrize("wrong", [None, 3, b"luxo", ["luxo"], object()])
def test_a_first_argument_of_the_wrong_type(name, wrong):
    with pytest.raises(evogait.InputError, match="must be"):
        getattr(evogait, name)(wrong)


@pytest.mark.parametrize("name", RIGHT)
def test_any_other_argument_of_the_wrong_type(name, quick_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function, first = getattr(evogait, name), quick_run if RIGHT[name] == "run" else RIGHT[name]
    for option in list(inspect.signature(function).parameters)[1:]:
        for wrong in () if option in SWITCHES else (object(), [object()]):
            with pytest.raises(evogait.InputError):
                function(first, **{option: wrong})
    assert not list(tmp_path.iterdir())
    assert pickle.loads(pickle.dumps(function)) is function


def test_a_run_stands_for_its_champion(quick_run, tmp_path):
    assert evogait.evaluate(quick_run).speed == quick_run.champion.speed
    assert evogait.load_config(quick_run) == quick_run.champion.config()
    evogait.replay(quick_run, export=tmp_path / "run.png")
    evogait.replay(quick_run.folder, export=tmp_path / "folder.png")
    assert (tmp_path / "run.png").read_bytes() == (tmp_path / "folder.png").read_bytes()
    again = evogait.evolve("bounder", start=quick_run, **BRIEF)
    assert again.champion.search.start == (quick_run.champion.genome,)


def test_a_dict_is_read_as_a_file_is_and_left_as_it_was(quick_run):
    config = {"creature": "luxo", "world": {"gravity": 3}}
    champion = evogait.evolve(config, **BRIEF).champion
    assert (champion.creature.name, champion.world.gravity) == ("luxo", 3)
    assert config == {"creature": "luxo", "world": {"gravity": 3}}
    assert evogait.load_champion(champion.plain()) == champion
    body = evogait.load_creature("luxo")
    assert evogait.load_creature(body.plain()) == body
    assert evogait.load_config({"creature": body}) == evogait.load_config({}, creature=body.plain())
    with pytest.raises(evogait.InputError, match="did you mean 'gravity'"):
        evogait.load_config({"creature": "luxo", "world": {"gravty": 3}})


def test_a_run_has_its_whole_history_with_or_without_a_folder(tmp_path):
    loose = evogait.evolve("luxo", **BRIEF)
    kept = evogait.evolve("luxo", out=tmp_path / "run", **BRIEF)
    assert list(loose.history) == evogait.history(loose) == evogait.history(kept.folder)
    longer = evogait.resume(kept, generations=2, audit=False)
    assert [row.generation for row in longer.history] == [1, 2, 3, 4, 5]
    with pytest.raises(evogait.InputError, match="no folder"):
        evogait.resume(loose)
    fitness = evogait.plot(loose, loose, longer).axes[1]
    assert [len(line.get_xdata()) for line in fitness.lines[::2]] == [3, 3, 5]


def test_reprs_are_short_and_say_what_it_is(quick_run):
    champion = quick_run.champion
    for each in (quick_run, champion, champion.creature):
        assert "'bounder'" in repr(each) and len(repr(each)) < 120 + len(str(quick_run.folder))
    assert f"{champion.speed:.3f} m/s" in repr(quick_run)


def test_so_are_those_of_configs_traces_and_evaluations():
    trace, result = evogait.trace("luxo"), evogait.evaluate("luxo", trials=3)
    config = evogait.load_config("luxo")
    assert repr(config) == "<Config for 'luxo': san, task run>"
    assert f"{trace.speed:.3f} m/s" in repr(trace) and len(repr(trace)) < 100
    assert f"3 trials: speed {result.speed:.3f} m/s" in repr(result) and len(repr(result)) < 100


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("time", lambda: evogait.evolve("luxo", time="5s")),
        ("cluster", lambda: evogait.evolve("luxo", cluster="no such thing")),
        ("rate", lambda: evogait.evaluate("luxo", rate=250)),
        ("size", lambda: evogait.replay("luxo", size=(1, 1))),
        ("by", lambda: evogait.plot("run", by="colour")),
    ],
)
def test_a_bad_value_is_blamed_on_the_argument_and_not_on_a_flag(name, call):
    with pytest.raises(evogait.InputError, match=f"^{name}: ") as caught:
        call()
    assert str(copy.copy(caught.value)) == str(caught.value)


def test_a_scorer_says_what_it_is_and_that_it_is_closed():
    with evogait.Scorer("twolink", workers=1) as scorer:
        genomes = scorer.random(1)
        assert (
            repr(scorer)
            == f"<Scorer for 'twolink': san, genomes of {scorer.size} values, on lanes>"
        )
    assert repr(scorer).endswith(", closed>")
    for method in (scorer.score, scorer.champion):
        with pytest.raises(evogait.InputError, match="is closed"):
            method(genomes)
