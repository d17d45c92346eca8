"""Bodies that no shipped creature is like: with wheels, with wings, and with a dozen motors."""

import evogait
from tests.support import QUICK

CAR = {
    "name": "car",
    "links": [
        {"name": "body", "from": [-0.25, 0.1], "to": [0.25, 0.1], "fragile": True},
        {"name": "rear", "from": [-0.25, 0.1], "to": [-0.25, 0.1], "radius": 0.1, "mass": 0.3},
        {"name": "front", "from": [0.25, 0.1], "to": [0.25, 0.1], "radius": 0.1, "mass": 0.3},
    ],
    "joints": [{"parent": "body", "child": "rear"}, {"parent": "body", "child": "front"}],
}

FLYER = {
    "name": "flyer",
    "links": [
        {"name": "body", "from": [-0.15, 0.05], "to": [0.15, 0.05], "radius": 0.04, "mass": 0.4},
        {"name": "inner", "from": [0.05, 0.1], "to": [-0.1, 0.2], "radius": 0.01, "wing": True},
        {"name": "outer", "from": [-0.1, 0.2], "to": [-0.3, 0.3], "radius": 0.01, "wing": True},
    ],
    "joints": [
        {"parent": "body", "child": "inner", "limits": [-40, 40]},
        {"parent": "inner", "child": "outer", "limits": [-40, 40]},
    ],
}


def _dog():
    head = {"name": "head", "from": [0.3, 0.5], "to": [0.42, 0.6], "radius": 0.04, "eye": "to"}
    head["shapes"] = [
        {"from": [0.43, 0.62], "to": [0.43, 0.62], "radius": 0.07},
        {"from": [0.45, 0.6], "to": [0.55, 0.58], "radius": 0.035},
    ]
    links = [{"name": "trunk", "from": [-0.3, 0.45], "to": [0.3, 0.45], "radius": 0.08}, head]
    joints = [{"parent": "trunk", "child": "head", "limits": [0, 0]}]
    for end, x in (("hind", -0.28), ("fore", 0.28)):
        for side in ("left", "right"):
            parent = "trunk"
            points = [[x, 0.45], [x + 0.06, 0.25], [x - 0.04, 0.03], [x + 0.05, 0.02]]
            for part, a, b in zip(("thigh", "shank", "paw"), points, points[1:], strict=False):
                name = f"{side}-{end}-{part}"
                links.append({"name": name, "from": a, "to": b, "radius": 0.024})
                joints.append({"parent": parent, "child": name, "limits": [-35, 35]})
                parent = name
    return {"name": "dog", "colour": "peru", "links": links, "joints": joints}


DOG = _dog()


def untrained(body, controller="san", settings=()):
    """A champion with a random genome."""
    overrides = [*QUICK, *settings]
    with evogait.Scorer(controller, creature=body, overrides=overrides, workers=1) as scorer:
        return scorer.champion(scorer.random(1))
