"""A copy or a pickle of an environment is a simulation of its own, in the same state."""

import copy
import gc
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from hypothesis import given, settings
from hypothesis import strategies as st

from evogait.environments import replayable
from storage.errors import InputError
from tests.learning.support import EVERY_OPTION

BIPED = "evogait:Biped-v0"
COPIERS = {"deep": copy.deepcopy, "pickled": lambda env: pickle.loads(pickle.dumps(env))}


def play(env, steps, seed=1):
    """What each step returns. A single environment is reset whenever its episode ends."""
    seen = []
    for action in np.random.default_rng(seed).uniform(-1, 1, (steps, *env.action_space.shape)):
        seen.append(env.step(action))
        if isinstance(env, gymnasium.Env) and any(seen[-1][2:4]):
            seen.append(env.reset())
    return tuple(seen)


def same(first, second):
    return data_equivalence(first, second, exact=True)


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("physics", ["pymunk", "lanes"])
@pytest.mark.parametrize(("name", "options"), [(BIPED, EVERY_OPTION), ("evogait:Fish-v0", {})])
def test_a_copy_goes_on_as_the_original_would_and_leaves_it_alone(name, options, physics, copier):
    options = options | {"physics": physics, "max_episode_steps": 70}
    original, untouched = (gymnasium.make(name, **options) for _ in range(2))
    for env in (original, untouched):
        env.reset(seed=0)
        play(env, 100)
    twin = COPIERS[copier](COPIERS[copier](original))
    expected = play(untouched, 100, seed=2)
    assert same(play(twin, 100, seed=2), expected)
    twin.close()
    assert same(play(original, 100, seed=2), expected)


@pytest.mark.parametrize("copier", [copy.copy, *COPIERS.values()])
@pytest.mark.parametrize("physics", ["pymunk", "lanes"])
def test_a_copy_outlives_its_original_and_draws_itself(physics, copier):
    options = {"render_mode": "rgb_array", "width": 200, "height": 120, "physics": physics}
    original = gymnasium.make(BIPED, **options).unwrapped
    original.reset(seed=0)
    play(original, 10)
    twin, picture = copier(original), original.render()
    expected = play(original, 20)
    original.close()
    del original
    gc.collect()
    assert np.array_equal(twin.render(), picture)
    assert same(play(twin, 20), expected)


@pytest.mark.parametrize("copier", COPIERS)
def test_an_environment_that_is_not_running_can_be_copied(copier):
    env = gymnasium.make(BIPED, overrides={"world.gravity": 3}).unwrapped
    fresh, expected = COPIERS[copier](env), (env.reset(seed=5), play(env, 5))
    env.close()
    for twin in (fresh, COPIERS[copier](env)):
        with pytest.raises(gymnasium.error.ResetNeeded):
            twin.step(np.zeros(4))
        assert same((twin.reset(seed=5), play(twin, 5)), expected)


@settings(max_examples=20)
@given(
    mode=st.sampled_from(list(AutoresetMode)),
    copier=st.sampled_from(list(COPIERS)),
    physics=st.sampled_from(["pymunk", "lanes"]),
    past=st.lists(st.tuples(st.tuples(*[st.booleans()] * 3), st.integers(0, 25)), max_size=4),
)
def test_a_vector_is_copied_at_any_point_of_its_episodes(mode, copier, physics, past):
    envs = gymnasium.make_vec(
        BIPED, 3, autoreset_mode=mode, max_episode_steps=7, observation="unity", physics=physics
    )
    envs.reset(seed=0)
    for mask, steps in past:
        envs.reset(options={"reset_mask": np.array(mask)})
        play(envs, steps)
    first_only = {"reset_mask": np.array([True, False, False])}
    futures = [
        (each.reset(options=first_only), play(each, 10)) for each in (COPIERS[copier](envs), envs)
    ]
    assert same(*futures)


def test_a_refused_action_is_not_played_again():
    env = gymnasium.make(BIPED).unwrapped
    env.reset(seed=0)
    with pytest.raises(InputError):
        env.step(np.full(4, np.nan))
    play(env, 3)
    assert same(play(copy.deepcopy(env), 3), play(env, 3))


def test_only_the_episode_under_way_is_kept_and_only_so_much_of_it(monkeypatch):
    monkeypatch.setattr(replayable, "_MOST_BYTES", 8000)
    env = gymnasium.make("evogait:Fish-v0").unwrapped
    env.reset(seed=0)
    size = len(pickle.dumps(env))
    play(env, 200)
    with pytest.raises(InputError, match="reset it before you copy"):
        copy.deepcopy(env)
    env.reset(seed=0)
    assert len(pickle.dumps(env)) == size
    assert same(play(copy.deepcopy(env), 3), play(env, 3))
