"""Any valid body, however silly, runs to finite figures."""

import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import evogait
from controllers import CONTROLLERS
from creatures.advice import advice
from creatures.files import creature_yaml


def sizes(least, most, usual):
    """Half are like a real creature's, and half from anywhere in the valid range."""
    return st.one_of(
        st.floats(usual / 3, usual * 3),
        st.floats(np.log(least), np.log(most)).map(lambda e: min(max(np.exp(e), least), most)),
    ).map(float)


def some(**optional):
    return st.fixed_dictionaries({}, optional=optional)


@st.composite
def bodies(draw):
    scale = draw(sizes(1e-3, 1e3, 0.2))
    points = st.tuples(*[st.floats(-1, 1).map(lambda value: value * scale)] * 2)
    bands = st.lists(st.floats(-400, 400), min_size=2, max_size=2).map(sorted)
    gains = {"ks": st.just(0) | sizes(1e-9, 1e9, 0.05), "kd": st.just(0) | sizes(1e-9, 1e9, 0.002)}
    link_extras = some(
        mass=sizes(1e-6, 1e6, 0.3),
        radius=sizes(1e-4, 1e4, 0.02),
        friction=st.floats(0, 10),
        fragile=st.booleans(),
        centre=points,
        inertia=sizes(1e-15, 1e12, 0.002),
        shapes=st.lists(st.fixed_dictionaries({"from": points, "to": points}), max_size=2),
    )
    limits = st.tuples(st.floats(-360, 0), st.floats(0, 360))
    links, joints, actuators = [], [], []
    for name in range(draw(st.integers(2, 7))):
        parent = draw(st.sampled_from(links)) if links else None
        start = parent[draw(st.sampled_from(["from", "to"]))] if parent else draw(points)
        end = start + scale * draw(st.floats(0.2, 2)) * np.array(_heading(draw(st.floats(0, 7))))
        links.append({"name": name, "from": start, "to": end.tolist()} | draw(link_extras))
        if parent:
            extras = draw(some(at=points, limits=limits, spring=some(**gains)))
            joints.append({"parent": parent["name"], "child": name} | extras)
            if len(set(extras.get("limits", "free"))) > 1:
                strength = sizes(1e-9, 1e9, 2)
                actuators.append(
                    {"joint": name} | draw(some(range=bands, max_torque=strength, **gains))
                )
    sensors = [{"type": "touch", "link": 0}, {"type": "eye", "link": 1, "range": draw(bands)}]
    if not actuators or draw(st.booleans()):
        ends = {"parent": 0, "child": 1, "from": links[1]["from"], "to": links[1]["to"]}
        actuators.append({"type": "linear", "name": "ram"} | ends | draw(some(**gains)))
        sensors.append({"type": "length", "actuator": "ram", "range": [0, scale]})
    body = {"links": links, "joints": joints, "actuators": actuators}
    return body | draw(some(habitat=st.just("water"), sensors=st.just(sensors)))


def _heading(angle):
    return np.cos(angle), np.sin(angle)


WORLDS = some(
    gravity=st.floats(0, 1000),
    wind=st.floats(-100, 100),
    viscosity=sizes(1e-9, 1e4, 0.001),
    terrain=some(
        slope=st.floats(-60, 60), hill_height=st.floats(0, 100), roughness=st.floats(0, 10)
    ),
)
FOR_ANY_BODY = sorted(set(CONTROLLERS) - {"agile"})  # which needs legs
BRIEF = {
    "task.duration": 0.3,
    "trials": {"count": 1, "report": 2},
    "search": {"finalists": 2, "final_trials": 1, "stages": [{"method": "ga", "population": 4}]},
}


@given(bodies(), st.sampled_from(FOR_ANY_BODY), WORLDS, st.sampled_from(["run", "follow"]))
def test_a_valid_body_evolves_and_is_audited_to_finite_figures(
    tmp_path_factory, body, controller, world, task
):
    folder = tmp_path_factory.getbasetemp()
    (path := folder / "random.yaml").write_text(json.dumps(body))
    creature = evogait.load_creature(path)
    path.write_text(creature_yaml(creature))
    assert evogait.load_creature(path) == creature
    assert not any(" nan" in warning or " inf" in warning for warning in advice(creature))
    overrides = {"controller": controller, "world": world, "task": {"type": task}} | BRIEF
    rows = []
    run = evogait.evolve(
        "san",
        creature=path,
        overrides=overrides,
        generations=2,
        audit=False,
        workers=1,
        progress=lambda now: rows.append(now.generation),
    )
    run.champion.save(path := folder / "random.json")
    repeated = evogait.evaluate(path, workers=1)
    assert (repeated.speed, repeated.fitness) == (run.champion.speed, run.champion.fitness)
    audited = evogait.evaluate(path, audit=True, trials=1, duration=0.2, workers=1)
    json.dumps([rows, repeated.as_json(), audited.as_json()], allow_nan=False)
