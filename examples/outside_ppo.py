"""Bring your own learner: Stable-Baselines3 trains in the lanes, and is then tested on pymunk.

pip install stable-baselines3
python examples/outside_ppo.py [CREATURE] [--steps N] [--action position] [--task steer] [--push V]
"""

import argparse

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecEnv, VecMonitor, VecNormalize


class Copies(VecEnv):
    """An evogait vector environment, with the interface that Stable-Baselines3 has for its own."""

    def __init__(self, count, **settings):
        self.envs = gymnasium.make_vec(
            "evogait:Creature-v0", count, autoreset_mode=AutoresetMode.SAME_STEP, **settings
        )
        super().__init__(count, self.envs.single_observation_space, self.envs.single_action_space)

    def reset(self):
        seen = self.envs.reset(seed=self._seeds)[0]
        self._reset_seeds()
        return seen

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        seen, rewards, fell, out_of_time, info = self.envs.step(self.actions)
        ended, infos = fell | out_of_time, [{} for _ in rewards]
        for index in np.flatnonzero(ended):
            infos[index]["terminal_observation"] = info["final_obs"][index]
            infos[index]["TimeLimit.truncated"] = not fell[index]
        return seen, rewards, ended, infos

    def close(self):
        self.envs.close()

    def get_attr(self, name, indices=None):
        return [getattr(self.envs, name)] * self.num_envs

    def set_attr(self, name, value, indices=None):
        setattr(self.envs, name, value)

    def env_method(self, name, *arguments, indices=None, **keywords):
        return [getattr(self.envs, name)(*arguments, **keywords)] * self.num_envs

    def env_is_wrapped(self, wrapper, indices=None):
        return [False] * self.num_envs


def mean_return(model, physics, settings, episodes=64):
    """The mean return of the model's policy, without its noise, on episodes that it has not met."""
    envs = VecNormalize(VecMonitor(Copies(episodes, physics=physics, **settings)), training=False)
    envs.obs_rms = model.get_vec_normalize_env().obs_rms
    envs.seed(1_000_000)
    return evaluate_policy(model, envs, episodes)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("creature", nargs="?", default="biped")
    parser.add_argument("--steps", type=int, default=2_500_000)
    parser.add_argument("--action", default="torque", choices=["torque", "position"])
    parser.add_argument("--task", default="run")
    parser.add_argument("--push", type=float, default=0, help="the speed of each shove, m/s")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    settings = {"creature": given.creature, "action": given.action, "task": given.task}
    settings["overrides"] = {"trials.pushes.speed": given.push}
    envs = VecNormalize(Copies(256, physics="lanes", **settings), gamma=0.995)
    learning = {"learning_rate": 2e-3, "gamma": 0.995, "ent_coef": 0.005, "seed": given.seed}
    model = PPO("MlpPolicy", envs, n_steps=64, batch_size=1024, n_epochs=3, **learning)
    print(f"Return before learning: {mean_return(model, 'lanes', settings):.0f}")
    model.learn(given.steps)
    lanes, pymunk = (mean_return(model, physics, settings) for physics in ("lanes", "pymunk"))
    print(f"After: {lanes:.0f} in lanes, and {pymunk:.0f} on pymunk, which is {pymunk / lanes:.0%}")


if __name__ == "__main__":
    main()
