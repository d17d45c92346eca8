"""What is ambiguous, too large, too new or dangerous gets one message, with its cause and line."""

import json

import pytest

from storage import limits
from tests.files.support import BODY, CONFIG, changed, write


@pytest.fixture
def refusal(cli, tmp_path):
    """The message. Nothing else may be printed, and nothing written."""

    def run(*arguments):
        before = set(tmp_path.rglob("*"))
        status, out, err = cli(*arguments)
        assert (status, out, err.count("\n")) == (2, "", 1)
        assert set(tmp_path.rglob("*")) == before
        return err

    return run


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("mass: 0.3", "mass: 0.3\n    mass: 3", 10, "given twice, first on line 9"),
        ("mass: 0.3", "mass: 0.3\n    Mass: 3", 10, "given twice"),
        ("sensors:", "links:", 17, "given twice, first on line 3"),
        ("mass: 0.3", "mass: 0,5", 9, "'0,5' has a comma; write decimals with a point"),
        ("mass: 0.1}", "mass: 0,5}", 5, "'0,5' has a comma; write decimals with a point"),
        ("[0.09, 0.34]", "[0,09, 0,34]", 8, "write decimals with a point"),
        ("mass: 0.3", "mas: 0.3", 9, "unknown key; did you mean 'mass'?"),
        ("mass: 0.1}", "mass:0.1}", 5, "put a space after the colon"),
        ("mass: 0.3", "mass: 300 g", 9, "a number with no unit"),
        ("mass: 0.3", "mass: 1:30", 9, "a number with no unit"),
        ("mass: 0.3", "mass: .nan", 9, "must be a finite number"),
        ("mass: 0.3", "mass: 0", 9, "must be above 0"),
        ("mass: 0.3", "friction: -1", 9, "must be at least 0"),
        ("    mass: 0.3", "\tmass: 0.3", 9, "indented with a tab"),
        ("child: head", "child: haed", 13, "did you mean 'head'?"),
        ("type: touch", "type: tuch", 18, "did you mean 'touch'?"),
        ("[-40, 40]", "[40, -40]", 12, "put the lower value first"),
        ("name: leg", "name: foot", 5, "two links go by 'foot'"),
        ("[0.09, 0.34]", "[0.09, 0.34", 9, "starts on line 8"),
        ("sensors:", "---\nsensors:", 18, "a second document"),
        ("name: hopper", 'name: "\\e[2Jhopper"', 1, "control character"),
        ("name: hopper", "format: 2\nwings: 2", 1, "this is creature format 2"),
    ],
)
def test_a_fault_in_a_body(refusal, tmp_path, old, new, line, cause):
    message = refusal("evolve", write(tmp_path, changed(BODY, old, new)))
    assert f"body.yaml, line {line}" in message and cause in message


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("body.yaml", "bodi.yaml", 1, "bodi.yaml: no such file"),
        ("wind: -0.5", "wind: -0,5", 4, "has a comma"),
        ("population: 8", "population: 1,000", 16, "thousands with no separator"),
        ("population: 8", "population: 8.5", 16, "a whole number"),
        ("population: 8", "population: 1e9", 16, "must be at most 100,000"),
        ("duration: 0.2", "duration: 1e9", 8, "must be at most 3,600"),
        ("[240, 480]", "[250]", 9, "try 360"),
        ("controller: san", "format: 2\ncontroller: brain", 2, "this is config format 2"),
    ],
)
def test_a_fault_in_a_config(refusal, tmp_path, old, new, line, cause):
    message = refusal("evolve", write(tmp_path, config=changed(CONFIG, old, new)))
    assert f"run.yaml, line {line}" in message and cause in message


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('{\n  "format": 1', '{\n  "wings": 2, "format": 2', "this is champion format 2"),
        ('"genome": [', '"genome": [0.5, ', "this body and controller need"),
        ('"genome": [', '"genome": [NaN, ', "must be a finite number"),
        ('"genome": [', '"seed": 2, "genome": [', "given twice"),
        ('"genome": [', '"genome": [,', "not valid JSON"),
        ('"genome": [', '"x": [1,], "genome": [', "trailing comma"),
        ('"genome": [', '/* best */ "genome": [', "cannot hold comments"),
    ],
)
def test_a_fault_in_a_champion(refusal, champion_text, tmp_path, old, new, cause):
    (tmp_path / "best.json").write_text(text := changed(champion_text, old, new))
    line = text[: text.index(new) + len(new)].count("\n") + 1
    message = refusal("evaluate", "best.json")
    assert f"best.json, line {line}" in message and cause in message


def chain(count):
    links = [{"name": n, "from": [n / 10, 0], "to": [(n + 1) / 10, 0]} for n in range(count)]
    joints = [{"parent": n - 1, "child": n} for n in range(1, count)]
    return json.dumps({"links": links, "joints": joints})


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
WHOLE_FILES = {
    "large.yaml": (BODY + "#" * limits.YAML_BYTES, "over the limit of 1 MB"),
    "deep.yaml": ("links: " + "[" * 100_000, "nested deeper than the limit of 32"),
    "deep.json": ('{"links": ' + "[" * 100_000, "nested deeper than the limit of 32"),
    "laughs.yaml": (LAUGHS, "over the limit of 100,000 values"),
    "endless.yaml": ("links: &all [*all]", "no complete anchor"),
    "long.yaml": (chain(limits.LINKS + 1), "more entries than the limit of 100"),
    "digits.yaml": (changed(BODY, "mass: 0.3", "mass: " + "9" * 9999), "must be a finite number"),
    "cut.json": ('{"genome": [0.5, 0.2', "the file ends too soon"),
    "half a letter.json": ('{"links": [{"name": "a", "from": "\\ud800"}]}', "got '\\ud800'"),
    "empty.yaml": ("# later\n", "the file is empty"),
    "list.yaml": ("- foot\n", "expected lines of the form"),
    "picture.yaml": ("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
    "code.yaml": ("links: !!python/object/apply:os.mkdir [ran]", "is not allowed"),
    "pickle.json": ("cos\nmkdir\n(Vran\ntR.", "not valid JSON"),
}


@pytest.mark.parametrize("name", WHOLE_FILES)
def test_a_file_beyond_a_limit_or_of_another_kind(refusal, tmp_path, name):
    text, cause = WHOLE_FILES[name]
    (tmp_path / name).write_text(text, "utf-8")
    assert cause in refusal("check", name)


def test_a_body_at_the_limit_is_taken(cli, tmp_path):
    (tmp_path / "long.yaml").write_text(chain(limits.LINKS))
    assert "100 links" in cli("check", "long.yaml").out


def test_a_population_too_large_for_its_genome(refusal):
    stages = "search.stages=[{method: ga, population: 100000}]"
    message = refusal("evolve", "luxo", "--set", stages, "--set", "controller.hidden=100")
    assert "population: must be at most" in message and "for a genome of" in message


def test_running_out_of_memory_is_a_message(refusal, monkeypatch):
    def no_room(*_):
        raise MemoryError

    monkeypatch.setattr("worlds.simulator.new_recording", no_room)
    assert "not enough memory" in refusal("evaluate", "biped")
