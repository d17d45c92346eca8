"""A body and a config as a person would type them."""

import evogait
from tests.support import ROOT

SAMPLES = ROOT / "tests" / "samples" / "v1"
BODY = """\
name: hopper
habitat: land
links:
  - {name: foot, from: [-0.5, 0], to: [0.12, 0], mass: 0.05}
  - {name: leg, from: [0, 0], to: [-0.12, 0.21], mass: 0.1}
  - name: head
    from: [-0.12, 0.21]
    to: [0.09, 0.34]
    mass: 0.3
    fragile: true
joints:
  - {name: ankle, parent: foot, child: leg, limits: [-40, 40]}
  - {name: neck, parent: leg, child: head, angle: -90, limits: [-160, -40]}
actuators:
  - {joint: ankle, range: [-10, 10], ks: 0.05, kd: 0.001, max_torque: 2}
  - {joint: neck, range: [-150, -60], ks: 0.04, kd: 0.001, max_torque: 4}
sensors:
  - {type: touch, link: foot, end: from}
  - {type: angle, joint: neck, range: [-75, 180]}
"""

CONFIG = """\
creature: body.yaml
controller: san
world:
  wind: -0.5
  terrain: {roughness: 0.001}
task:
  type: run
  duration: 0.2
trials: {report: 2, rates: [240, 480]}
search:
  seed: 10
  generations: 2
  finalists: 2
  final_trials: 1
  stages:
    - {method: ga, population: 8, selection: roulette}
"""


def write(folder, body=BODY, config=CONFIG):
    """The config's path."""
    (folder / "body.yaml").write_bytes(body if isinstance(body, bytes) else body.encode())
    (folder / "run.yaml").write_bytes(config if isinstance(config, bytes) else config.encode())
    return folder / "run.yaml"


def load(folder, body=BODY, config=CONFIG):
    return evogait.load_config(write(folder, body, config))


def changed(text, old, new):
    assert old in text
    return text.replace(old, new)
