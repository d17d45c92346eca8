"""Simulated seconds for each second of one core, beside Gymnasium's walkers. Needs the bench extra.

python benchmarks/environments.py

Actions are random and drawn beforehand. Resets count, and so do `gymnasium.make`'s wrappers.
"""

import statistics
import time

import gymnasium
import numpy as np

ROUNDS = 7
STEPS = 3000
BOX2D_STEP = 1 / 50  # s


def actions_for(env, count):
    shape = count, *env.action_space.shape
    return np.random.default_rng(0).uniform(-1, 1, shape).astype(np.float32)


def single(name, **settings):
    env = gymnasium.make(name, **settings)
    actions, dt = actions_for(env, STEPS), getattr(env.unwrapped, "dt", BOX2D_STEP)
    env.reset(seed=0)

    def run():
        for action in actions:
            if any(env.step(action)[2:4]):
                env.reset()
        return STEPS * dt

    return run


def vector(name, copies, **settings):
    env = gymnasium.make_vec(name, copies, **settings)
    actions, restarting = actions_for(env, 10 * STEPS // copies), 0
    env.reset(seed=0)

    def run():
        nonlocal restarting
        steps = 0
        for action in actions:
            steps += copies - restarting  # a copy that restarts takes no step
            _, _, terminated, truncated, _ = env.step(action)
            restarting = np.count_nonzero(terminated | truncated)
        return steps * env.dt

    return run


def pace(job):
    start = time.process_time()
    return job() / (time.process_time() - start)


if __name__ == "__main__":
    jobs = {
        "BipedalWalker-v3": single("BipedalWalker-v3"),
        "Walker2d-v5": single("Walker2d-v5"),
        "Biped-v0": single("evogait:Biped-v0"),
        "Biped-v0, unity observations": single("evogait:Biped-v0", observation="unity"),
        "Biped-v0, 16 copies": vector("evogait:Biped-v0", 16),
        "Biped-v0, 64 copies": vector("evogait:Biped-v0", 64),
        "Biped-v0, 256 copies": vector("evogait:Biped-v0", 256),
    }
    # Jobs take turns, so that a change in the machine's pace touches all alike.
    rounds = [[pace(job) for job in jobs.values()] for _ in range(ROUNDS)]
    paces = [statistics.median(column) for column in zip(*rounds, strict=True)]
    print("| Environment | Simulated s for each s | Over the faster peer |")
    print("| --- | --- | --- |")
    for name, value in zip(jobs, paces, strict=True):
        print(f"| {name} | {value:,.0f} | {value / max(paces[:2]):.1f}× |")
