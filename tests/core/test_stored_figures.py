"""Stored champions keep the figures that release 0.1.0 gave them, bit for bit."""

import json

import pytest

import evogait
from evolution.runs.champion import this_platform
from tests.support import ROOT

STORED = json.loads((ROOT / "tests/samples/v1/figures.json").read_text("utf-8"))
EXACT = all(this_platform()[name] == value for name, value in STORED["platform"].items())
"""Another maths library or pymunk rounds otherwise, and a gait then takes another course."""
REPLACED = {path.stem: path for path in (ROOT / "tests/samples/v1/shipped").glob("*.json")}
"""Champions whose shipped names have gone to better ones."""


def label(case):
    return " ".join([case["champion"], *case["overrides"]])


@pytest.mark.parametrize("case", STORED["cases"], ids=label)
def test_a_champion_keeps_its_figures(case):
    name, stored = case["champion"], case["figures"]
    champion = ROOT / name if name.endswith(".json") else REPLACED.get(name, name)
    now = evogait.evaluate(champion, trials=3, overrides=case["overrides"]).as_json()
    now = json.loads(json.dumps(now))
    if EXACT:
        now["terms"] = {term: now["terms"][term] for term in stored["terms"]}
        assert {key: now[key] for key in stored} == stored
    elif not case["overrides"]:
        assert now["score"] == pytest.approx(stored["score"], rel=0.5)
