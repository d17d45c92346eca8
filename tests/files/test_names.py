"""A name stays text: in the terminal, in file names and in CSV."""

import csv
import json
import shlex
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storage.errors import is_control
from storage.schema import Invalid, parse_name
from storage.writing import file_stem, yaml_text
from storage.yaml_reader import parse_yaml
from tests.files.support import BODY, changed, write

AWKWARD = st.text(
    st.sampled_from(" \xa0\u200b\u3000“”‘’'\"#:-,.~/\\{[&*!|>%@<nul01") | st.characters()
)


@pytest.mark.parametrize("name", ["../../up", "[red]x[/blue]", "$(touch y); `z`", "=1+1", "{0} %s"])
def test_a_name_is_shown_as_it_is_and_its_run_stays_under_runs(cli, tmp_path, name):
    config = write(tmp_path, changed(BODY, "hopper", json.dumps(name)))
    assert f"{name}: 3 links" in cli("check", config).out
    status, out, _ = cli("evolve", config, "--no-audit")
    (champion,) = Path().glob("runs/*/champion.json")
    assert status == 0 and shlex.split(out.splitlines()[-1])[-1] == str(champion)
    assert {path.name for path in tmp_path.iterdir()} == {"body.yaml", "run.yaml", "runs"}


def test_a_spreadsheet_takes_no_name_for_a_formula(cli, champion_text, tmp_path):
    text = champion_text.replace('"hopper"', '"=1+1"').replace('"leg"', '"@a,\\"b"')
    (tmp_path / "+1.json").write_text(text)
    assert cli("evaluate", "+1.json", "--csv", "scores.csv", "--trace", "trace.csv").status == 0
    scores, trace = (
        list(csv.DictReader(Path(name).read_text().splitlines()))
        for name in ("scores.csv", "trace.csv")
    )
    assert (scores[0]["champion"], scores[0]["creature"]) == ("'+1.json", "'=1+1")
    assert {row["link"] for row in trace} == {"foot", "'@a,\"b", "head"}


def test_no_text_of_a_file_can_steer_the_terminal(cli, champion_text, tmp_path):
    escape, champion = "\x1b]0;title\x07\u202e", json.loads(champion_text)
    champion["platform"]["system"] = champion["gait"] = escape
    (tmp_path / "valid.json").write_text(json.dumps(champion))
    (tmp_path / "invalid.json").write_text(json.dumps(champion | {escape: 1}))
    for name in ("valid.json", "invalid.json", escape):
        _, out, err = cli("evaluate", name)
        assert "\\x1b]0;title" in err
        assert not any(map(is_control, (out + err).replace("\n", "")))


def valid(text):
    try:
        return parse_name(text)
    except Invalid:
        return None


@settings(max_examples=300)
@given(AWKWARD.map(valid).filter(bool))
def test_any_name_survives_yaml_and_makes_one_harmless_file_name(name):
    data = {"name": name, "links": [{"name": name}]}
    assert parse_yaml(yaml_text(data), "x.yaml")[0] == data
    stem = file_stem(name)
    assert PureWindowsPath(stem).parts == (stem,) and stem[0] not in ".-"
    assert stem[-1] != "." and len(stem.encode()) < 200
