"""Simulated seconds for each second of the wall clock, beside peers. Needs the bench extra.

python benchmarks/environments.py biped       beside Gymnasium's walkers, on pymunk
python benchmarks/environments.py dog         1,024 copies in the lanes and on pymunk
python benchmarks/environments.py walker2d    the imported model, beside EnvPool's and Gymnasium's

All use every core that they can of those that the process may use: `taskset -c 0` gives them one.
Actions are random and drawn beforehand. Resets count, and so do `gymnasium.make`'s wrappers.
"""

import argparse
import statistics
import time
from pathlib import Path

import gymnasium
import numpy as np

import evogait
from evolution.workers.threads import all_cores

ROUNDS = 5
BOX2D_STEP = 1 / 50  # s
WALKER2D_STEP = 0.008  # s: four physics steps at 500 Hz
COPIES = 1024


def single(name, steps=3000, **settings):
    env = gymnasium.make(name, **settings)
    shape = steps, *env.action_space.shape
    actions = np.random.default_rng(0).uniform(-1, 1, shape).astype(np.float32)
    dt = getattr(env.unwrapped, "dt", BOX2D_STEP)
    env.reset(seed=0)

    def run():
        for action in actions:
            if any(env.step(action)[2:4]):
                env.reset()
        return steps * dt

    return run


def vector(envs, steps, dt=None):
    """A job of so many steps of all the copies. They are first run on until their resets spread."""
    count = len(envs.reset()[0])
    shape = steps, count, envs.action_space.shape[-1]
    actions, restarting = np.random.default_rng(0).uniform(-1, 1, shape).astype(np.float32), 0

    def run():
        nonlocal restarting
        taken = 0
        for action in actions:
            taken += count - restarting  # a copy that restarts takes no step
            _, _, terminated, truncated, _ = envs.step(action)
            restarting = np.count_nonzero(terminated | truncated)
        return taken * (dt or envs.dt)

    for _ in range(0, 30, steps):
        run()
    return run


def ours(creature, copies, steps, **settings):
    envs = gymnasium.make_vec("evogait:Creature-v0", copies, creature=creature, **settings)
    return vector(envs, steps)


def biped():
    return {
        "BipedalWalker-v3 (Box2D)": single("BipedalWalker-v3"),
        "Walker2d-v5 (MuJoCo)": single("Walker2d-v5"),
        "Biped-v0": single("evogait:Biped-v0"),
        "Biped-v0, unity observations": single("evogait:Biped-v0", observation="unity"),
        **{f"Biped-v0, {n} copies": ours("biped", n, 10_000 // n) for n in (16, 256)},
    }


def dog():
    steered = {"action": "position", "task": "steer", "overrides": {"trials.pushes.speed": 1}}
    return {
        "pymunk, at its usual 240 to 480 Hz": ours("dog", COPIES, 8),
        "pymunk, at 240 Hz": ours("dog", COPIES, 8, overrides={"trials.rates": [240]}),
        "Lanes, at 240 Hz": ours("dog", COPIES, 100, physics="lanes"),
        "Lanes, with positions, commands and pushes": ours(
            "dog", COPIES, 100, physics="lanes", **steered
        ),
    }


def walker2d():
    import envpool

    model = Path(gymnasium.__file__).parent / "envs" / "mujoco" / "assets" / "walker2d_v5.xml"
    body, cores = evogait.import_mjcf(model)[0], all_cores()
    pool = envpool.make("Walker2d-v5", env_type="gymnasium", num_envs=64, num_threads=cores)
    own = gymnasium.make_vec("Walker2d-v5", 2 * cores, "async" if cores > 1 else "sync")
    as_theirs = {"control_rate": 125, "overrides": {"trials.rates": [500]}}
    return {
        "EnvPool, 64 copies": vector(pool, 30, WALKER2D_STEP),
        f"Gymnasium, {own.num_envs} copies": vector(own, 300, WALKER2D_STEP),
        "evogait on pymunk": ours(body, COPIES, 8),
        "evogait in lanes": ours(body, COPIES, 200, physics="lanes"),
        "evogait in lanes, at their rates": ours(body, COPIES, 200, physics="lanes", **as_theirs),
    }


def pace(job):
    start = time.perf_counter()
    return job() / (time.perf_counter() - start)


if __name__ == "__main__":
    parts = {each.__name__: each for each in (biped, dog, walker2d)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    jobs = parts[parser.parse_args().part]()
    # Jobs take turns, so that a change in the machine's pace touches all alike.
    rounds = [[pace(job) for job in jobs.values()] for _ in range(ROUNDS)]
    paces = [statistics.median(column) for column in zip(*rounds, strict=True)]
    print(f"| On {all_cores()} cores | Simulated s for each s | Over the first |")
    print("| --- | --- | --- |")
    for name, value in zip(jobs, paces, strict=True):
        print(f"| {name} | {value:,.0f} | {value / paces[0]:.1f}× |")
