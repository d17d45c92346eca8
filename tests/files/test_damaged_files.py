"""A damaged file is refused in one line, or else it runs to finite figures."""

import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evogait
from storage.shipped import shipped
from tests.files.support import BODY, CONFIG, SAMPLES

TOKENS = [
    *("0", "-1", "1e-300", "1e300", "1e999", "99999", "0.000001", "NaN", "-Infinity", "9" * 30),
    *("null", "true", '""', '"x"', '"\\ud800"', '"\\u0000"', "²", "[]", "{}", "[[]]", "[null]"),
    *('{"type": []}', '{"a": 1}', "[1, 2, 3]", "*a", "&a", "<<", "? ", "!!binary", "|", "\t", ""),
]
WORDS = re.compile(r'"[^"\n]*"|[\w.+-]+')
VALUES = re.compile(r'(?<=: )(\[[^\[\]]*\]|\{[^{}]*\}|"[^"\n]*"|[\w.+-]+)')


@st.composite
def damaged(draw, texts):
    """As a slip of the hand leaves a file, or a failing disk."""
    # Hypothesis favours the first and last of a range, and damage should land anywhere.
    text, rng = draw(st.sampled_from(texts)), np.random.default_rng(draw(st.integers(0, 2**32)))

    def one_of(items):
        return items[rng.integers(len(items))]

    way = one_of(["value"] * 5 + ["word", "swap", "lines", "bytes", "cut"])
    if way in ("value", "word", "swap"):
        spans = list((VALUES if way == "value" else WORDS).finditer(text))
        span, new = one_of(spans), one_of(spans)[0] if way == "swap" else one_of(TOKENS)
        return (text[: span.start()] + new + text[span.end() :]).encode()
    if way == "lines":
        lines = text.splitlines(keepends=True)
        line = lines.pop(rng.integers(len(lines)))
        for _ in range(rng.integers(3)):
            lines.insert(rng.integers(len(lines)), line)
        return "".join(lines).encode()
    raw = text.encode()
    at = rng.integers(len(raw))
    return raw[:at] if way == "cut" else raw[:at] + rng.bytes(2) + raw[at + rng.integers(4) :]


def texts(*paths):
    return [path.read_text("utf-8") for path in paths]


def run_briefly(config):
    with evogait.Scorer(config, overrides={"task.duration": 0.05, "trials.count": 1}) as scorer:
        return scorer.score(scorer.random(1)).tolist()


def evaluate_briefly(path):
    return evogait.evaluate(path, trials=1, duration=0.05, workers=1).as_json()


KINDS = {
    "creature.yaml": (
        [BODY, *texts(*shipped("creature").values(), *SAMPLES.glob("creature.yaml"))],
        lambda path: run_briefly(evogait.load_config("san", creature=path)),
    ),
    "config.yaml": (
        [
            CONFIG.replace("body.yaml", "luxo"),
            *texts(*shipped("config").values(), *SAMPLES.glob("run/config.yaml")),
        ],
        run_briefly,
    ),
    "champion.json": (texts(*sorted(SAMPLES.glob("champions/*.json"))), evaluate_briefly),
}


@pytest.mark.parametrize("name", KINDS)
@settings(max_examples=150)
@given(data=st.data())
def test_a_damaged_file_is_refused_or_runs(tmp_path_factory, name, data):
    originals, use = KINDS[name]
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(data.draw(damaged(originals)))
    try:
        figures = use(path)
    except evogait.InputError as error:
        assert error.file and "\n" not in str(error)
    else:
        json.dumps(figures, allow_nan=False)
