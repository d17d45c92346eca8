"""The environments in the lanes, with servos' targets as actions, with commands and with pushes."""

import math

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import evogait
from evogait.environments.settings import open_episodes
from evolution.learning.practice import TaskPractice
from evolution.optimisers.ppo import PpoStage
from tests.learning.support import EVERY_OPTION, FOLLOW
from worlds.engines import open_simulator
from worlds.lane_episodes import open_in_lanes
from worlds.lane_simulator import LaneSimulator

BIPED = "evogait:Biped-v0"
IN_THE_AIR = {"trials.drop": 100, "trials.tilt": 0}
STAIRS = {"rise": 0.03, "run": 0.2, "start": 0.5}
WORLDS = {
    "steered": {"creature": "dog", **EVERY_OPTION},
    "rough": {"creature": "biped", "overrides": {"world.terrain.roughness": 0.03}},
    "stairs": {"creature": "biped", "overrides": {"world.terrain.stairs": STAIRS}},
    "following": {"creature": "fish", "task": FOLLOW},
    "jumping": {"creature": "biped", "task": "jump"},
}
pytestmark = pytest.mark.filterwarnings("ignore:.*Box observation space (min|max)imum")
on_both = pytest.mark.parametrize("physics", ["pymunk", "lanes"])


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


def started(name=BIPED, seed=0, **settings):
    env = gymnasium.make(name, **settings).unwrapped
    env.reset(seed=seed)
    return env


def readings(env, action, steps):
    """Each observation's values by its name, and the rewards' parts, while an action is held."""
    rows = [env.step(np.broadcast_to(action, env.action_space.shape)) for _ in range(steps)]
    seen = dict(zip(env.observation_names, np.transpose([row[0] for row in rows]), strict=True))
    return seen | {name: np.array([row[4][name] for row in rows]) for name in rows[0][4]}


@on_both
@pytest.mark.parametrize("settings", [{}, EVERY_OPTION, {"task": FOLLOW}])
def test_they_pass_check_env(physics, settings):
    check_env(gymnasium.make(BIPED, physics=physics, **settings).unwrapped)


@pytest.mark.parametrize("world", WORLDS)
def test_a_copy_depends_neither_on_its_neighbours_nor_on_the_threads(world):
    def last_three(count, workers):
        """What the copies with the seeds 297 to 299 meet, among others that act at random."""
        settings = {"physics": "lanes", "workers": workers, "max_episode_steps": 25}
        envs = gymnasium.make_vec("evogait:Creature-v0", count, **settings, **WORLDS[world])
        theirs, ours = np.random.default_rng(count), np.random.default_rng(0)
        envs.reset(seed=300 - count)
        for step in range(60):
            if step < 20:  # so that the neighbours restart at other times
                envs.reset(options={"reset_mask": np.arange(count) + 3 == count - step - 1})
            actions = theirs.uniform(-1, 1, envs.action_space.shape)
            actions[-3:] = ours.uniform(-1, 1, actions[-3:].shape)
            yield [each[-3:].tolist() for each in envs.step(actions)[:4]]

    assert list(last_three(3, 1)) == list(last_three(40, 1)) == list(last_three(300, 2))


@pytest.mark.parametrize("world", WORLDS)
def test_the_lanes_follow_pymunk_through_the_start_of_a_trial(world):
    lanes, pymunk = (open_episodes(1, **WORLDS[world], physics=x) for x in ("lanes", "pymunk"))
    lanes.restart(0, np.random.default_rng(3))
    lanes.begin()
    pymunk.start_from(0, lanes.trial(0))
    pymunk.begin()
    spread = lanes.simulator.controller.spread
    for action in np.random.default_rng(0).uniform(-0.3, 0.3, (6, *lanes.actions.shape)):
        for each in (lanes, pymunk):
            each.actions[:] = action
            each.step()
        assert (abs(lanes.observations - pymunk.observations) / spread).max() < 0.05
        assert lanes.turns["reward"] == pytest.approx(pymunk.turns["reward"], abs=0.01)
    assert lanes.present(0).positions == pytest.approx(pymunk.present(0).positions, abs=1e-3)


def test_the_reference_engine_gives_the_same_bits_in_lanes():
    def episode(engine):
        env = started(physics="lanes", engine=engine, control_rate=240, **EVERY_OPTION)
        return [env.step(np.full(4, 0.5))[:2] for _ in range(3)]

    np.testing.assert_equal(episode("compiled"), episode("reference"))


def test_a_blow_up_ends_one_episode_and_shows_no_nan():
    envs, twins = (gymnasium.make_vec(BIPED, 2, physics="lanes") for _ in range(2))
    first, still = envs.reset(seed=0)[0], np.zeros((2, 4))
    twins.reset(seed=0)
    group = envs._episodes._group
    group.blocks[0, group.lines("links"), 0] = math.nan
    seen, rewards, ended, _, info = envs.step(still)
    assert ended.tolist() == info["blew_up"].tolist() == [True, False]
    np.testing.assert_equal([seen[0], rewards[0]], [first[0], -1])
    np.testing.assert_equal(seen[1], twins.step(still)[0][1])
    seen, _, ended, _, info = envs.step(still)
    assert np.isfinite(seen).all() and not ended.any() and not info["blew_up"].any()


@on_both
def test_a_position_is_a_place_in_its_servos_range(physics):
    body = evogait.load_config("ppo").creature
    env = started(physics=physics, action="position", overrides=IN_THE_AIR)
    seen = readings(env, 0.5, 60)
    for actuator in body.actuators:
        low, high = actuator.range
        angle = body.joint(actuator.joint).angle + math.degrees(seen[f"{actuator.joint} angle"][-1])
        assert angle == pytest.approx(low + 0.75 * (high - low), abs=1)
    # It pays for the force that gets it there, and not for the target.
    assert seen["reward_ctrl"][0] < -1e-3 and seen["reward_ctrl"][-1] > -1e-5


@on_both
def test_commands_are_seen(physics):
    script = [{"at": 0.5, "speed": 3}, {"at": 1, "jump": True}]
    env = started("evogait:Car-v0", physics=physics, task={"type": "steer", "commands": script})
    seen = readings(env, 0, 70)
    assert seen["asked speed"].tolist() == [0] * 29 + [3] * 41
    assert np.flatnonzero(seen["asked jump"])[0] == 59


@on_both
def test_steering_pays_most_at_the_speed_asked_for_and_slopes_all_the_way_there(physics):
    def drive(asked, throttle):
        task = {"type": "steer", "speed": asked}
        seen = readings(started("evogait:Car-v0", physics=physics, task=task), throttle, 150)
        return seen["body vx"][-1], seen["reward_forward"][-1]

    throttles = 0, -0.1, -0.2, -0.3
    speeds = [drive(0, each)[0] for each in throttles]
    assert min(np.diff(speeds)) > 0.2
    for number, asked in enumerate(speeds):
        assert np.argmax([drive(asked, each)[1] for each in throttles]) == number
    far_off = [drive(20, each)[1] for each in throttles]
    assert np.diff(far_off) == pytest.approx(np.diff(speeds), rel=0.1)


@on_both
def test_each_episode_draws_its_own_commands_unless_trials_are_not_varied(physics):
    def first_commands(varied):
        settings = {"physics": physics, "task": "steer", "overrides": {"trials.varied": varied}}
        return set(gymnasium.make_vec(BIPED, 64, **settings).reset(seed=0)[0][:, -2])

    assert len(first_commands(True)) > 20 and len(first_commands(False)) == 1


@on_both
def test_a_push_changes_the_whole_bodys_speed(physics):
    pushes = {"trials.pushes": {"speed": 0.7, "every": 0.5}}
    env = started(physics=physics, overrides=IN_THE_AIR | pushes)
    changes = abs(np.diff(readings(env, 0, 90)["x_position"], 2)) * 60
    assert changes[changes > 0.01] == pytest.approx(0.7, abs=0.01) and (changes > 0.01).sum() >= 2


def test_the_picture_of_a_creature_far_from_its_start_is_that_on_pymunk():
    """The lanes move their origin as it goes."""
    world = {"creature": "fish", "task": FOLLOW, "overrides": {"world.wind": 3}}
    lanes, pymunk = (
        started("evogait:Creature-v0", physics=physics, render_mode="rgb_array", **world)
        for physics in ("lanes", "pymunk")
    )
    pymunk._episodes.start_from(0, lanes._episodes.trial(0))
    pymunk._episodes.begin()
    distances = [readings(env, 0, 120)["x_position"][-1] for env in (lanes, pymunk)]
    assert min(distances) > 3 * lanes._episodes.simulator.size
    here, there = (env._episodes.present(0) for env in (lanes, pymunk))
    assert here.target == pytest.approx(there.target, abs=1e-3)
    assert (lanes.render() != pymunk.render()).mean() < 0.02


@pytest.mark.parametrize("task", ["run", "steer"])
def test_ppo_learns_from_the_environments_reward(task):
    settings = {"task.type": task, "trials.varied": False}
    config, stage = evogait.load_config("ppo", overrides=settings), PpoStage(discount=0.75)
    lanes = LaneSimulator(open_simulator(config))
    genome, rng = lanes.simulator.controller.genes.guess, np.random.default_rng(0)
    practice = TaskPractice(lanes, 1, genome, config.trials.rates, stage, rng)
    practice._group.begin(np.array([0]), practice._pool.starts(np.zeros(1)))
    episodes = open_in_lanes(config, "compiled", 1, 1)
    episodes.restart(0, rng)
    episodes.begin()
    actions, expected = np.array([[3, 0.5, -3, 0.5]], np.float32), []
    while not episodes.turns["terminated"]:
        episodes.actions[:] = actions
        episodes.step()
        practice.step(actions)
        expected.append(episodes.turns["reward"][0] / 2)  # √(1 − discount)
    rewards, ended = practice.rewards(None, None)
    assert rewards[:, 0] == pytest.approx(expected, abs=1e-6)
    assert np.flatnonzero(ended).tolist() == [len(expected) - 1]
