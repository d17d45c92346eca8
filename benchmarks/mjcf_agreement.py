"""How closely Gymnasium's planar models, once imported, agree with MuJoCo. The tests use it too.

PYTHONPATH=. python benchmarks/mjcf_agreement.py
"""

from importlib.resources import files

import mujoco
import numpy as np

import evogait
from evogait.environments.settings import CONTROL_RATE, open_episodes

ASSETS = files("gymnasium") / "envs" / "mujoco" / "assets"
MODELS = ("hopper", "walker2d", "half_cheetah", "swimmer")
SUBSTEPS = 40  # of MuJoCo's Runge-Kutta integrator in a tick, so that its error does not count


class Pair:
    """One file, in MuJoCo and in evogait's step loop, high over the ground and in a vacuum."""

    def __init__(self, path):
        self.model = model = mujoco.MjModel.from_xml_path(str(path))
        model.dof_armature[:] = model.opt.density = model.opt.viscosity = 0
        model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
        model.opt.integrator = mujoco.mjtIntegrator.mjINT_RK4
        model.opt.timestep = 1 / (CONTROL_RATE * SUBSTEPS)
        mujoco.mj_setConst(model, mujoco.MjData(model))
        self.creature = creature = evogait.import_mjcf(path)[0]
        vacuum = ["world.density=0", "world.viscosity=0"]
        self.episodes = open_episodes(1, creature, overrides=vacuum)
        self.bodies = [model.body(link.name).id for link in creature.links]
        self.axes = np.eye(3)[[0, 1] if creature.habitat == "water" else [0, 2]]
        self.normal = np.cross(*self.axes)
        driven = [model.joint(actuator.joint) for actuator in creature.actuators]
        self.places = [joint.qposadr[0] for joint in driven]
        self.speeds = [joint.dofadr[0] for joint in driven]
        self.ranges = np.array([joint.range for joint in driven])
        self.senses = np.array([joint.axis @ self.normal for joint in driven])

    def start(self, rate=240, bend=0.0, draw=0.0):
        trial = self.episodes.simulator.trials([0], varied=False, rates=(rate,))
        trial.table["drop"] = 20
        trial.table["start_angle_spread"] = bend
        trial.table["start_angle_seed"] = draw
        self.episodes.start_from(0, trial)
        self.episodes.begin()
        return self.episodes.present(0)

    def joint_angles(self, link_angles):
        """Of the driven joints, in the units of `link_angles`, counter-clockwise."""
        joints = [self.creature.joint(actuator.joint) for actuator in self.creature.actuators]
        parents = [self.creature.link_index(joint.parent) for joint in joints]
        children = [self.creature.link_index(joint.child) for joint in joints]
        return link_angles[..., children] - link_angles[..., parents]

    def mass_errors(self):
        """The worst relative errors in a link's mass, and in its inertia about the normal."""
        data, links = mujoco.MjData(self.model), np.asarray(self.episodes.simulator.model.links)
        mujoco.mj_kinematics(self.model, data)
        frames = data.ximat[self.bodies].reshape(-1, 3, 3)
        tensors = frames * self.model.body_inertia[self.bodies, None] @ frames.transpose(0, 2, 1)
        masses, inertias = self.model.body_mass[self.bodies], tensors @ self.normal @ self.normal
        return abs(links["mass"] / masses - 1).max(), abs(links["inertia"] / inertias - 1).max()

    def position_error(self, poses=50):
        """The worst error in a link's place from the root, over its distance from there."""
        data, errors = mujoco.MjData(self.model), []
        for draw in np.random.default_rng(0).random(poses):
            ours = self.start(bend=1.5, draw=draw)
            bends = self.senses * np.radians(self.joint_angles(ours.angles[0]))
            data.qpos[self.places] = self.model.qpos0[self.places] + bends
            mujoco.mj_kinematics(self.model, data)
            theirs = data.xipos[self.bodies] @ self.axes.T
            here, there = (each[1:] - each[0] for each in (ours.positions[0], theirs))
            errors.append(np.hypot(*(here - there).T) / np.hypot(*there.T))
        return np.max(errors)

    def swinging_torques(self, seed, strike):
        """A second of controls that swing each joint clear of its limits, or `strike` them."""
        rng, data = np.random.default_rng(seed), mujoco.MjData(self.model)
        rest, count = self.model.qpos0[self.places], len(self.places)
        room = self.ranges - rest[:, None]
        reach = room[np.arange(count), abs(room).argmax(axis=1)]
        reach = reach if strike else 0.6 * reach.clip(-1.5, 1.5)
        strengths = [actuator.max_torque for actuator in self.creature.actuators]
        damping = 1.4 * np.sqrt(3 / (self.model.dof_invweight0[self.speeds] * strengths))
        cycles, controls = rng.uniform(0.5, 1.5, count), []
        while len(controls) < CONTROL_RATE * SUBSTEPS:
            wave, ramp = np.cos(2 * np.pi * cycles * data.time), np.tanh(4 * data.time)
            aim = rest + reach * ((1 - wave) / 2 if strike else ramp * (0.7 - 0.3 * wave))
            pull = 3 * (aim - data.qpos[self.places]) - damping * data.qvel[self.speeds]
            controls.append(pull.clip(-1, 1))
            data.ctrl[:] = controls[-1]
            mujoco.mj_step(self.model, data)
        return np.reshape(controls, (CONTROL_RATE, SUBSTEPS, count)).mean(axis=1)

    def flight(self, rate, seed, strike=False):
        """The worst gap in any link's or joint's angle, and the widest swing of a joint, °.

        Both engines get the same torques, with no feedback.
        """
        data, ours, theirs = mujoco.MjData(self.model), [], []
        mujoco.mj_kinematics(self.model, data)
        forward = self.axes[0] @ data.xmat[self.bodies].reshape(-1, 3, 3)  # in each body's frame
        self.start(rate)
        for control in self.swinging_torques(seed, strike):
            data.ctrl[:], self.episodes.actions[0] = control, self.senses * control
            mujoco.mj_step(self.model, data, SUBSTEPS)
            mujoco.mj_kinematics(self.model, data)
            self.episodes.step()
            frames = data.xmat[self.bodies].reshape(-1, 3, 3)
            x, y = self.axes @ np.einsum("bij,bj->ib", frames, forward)
            theirs.append(np.arctan2(y, x))
            ours.append(self.episodes.present(0).angles[0])
        theirs = np.degrees(np.unwrap(theirs, axis=0))
        gaps = ours - theirs
        worst = max(abs(gaps).max(), abs(self.joint_angles(gaps)).max())
        return worst, np.ptp(self.joint_angles(theirs), axis=0).max()


if __name__ == "__main__":
    mujoco.set_mju_user_warning(lambda _: None)  # or it writes a log file in this folder
    print("| Model | Mass | Inertia | Position | Swing | Flight, 240 Hz | 480 | 960 | Striking |")
    print(f"|{' --- |' * 9}")
    for name in MODELS:
        pair = Pair(ASSETS / f"{name}.xml")
        errors = [f"{error:.4%}" for error in (*pair.mass_errors(), pair.position_error())]
        flights = np.array([[pair.flight(rate, s) for s in range(5)] for rate in (240, 480, 960)])
        angles = [f"{flights[..., 1].max():.0f}°", *(f"{a:.2f}°" for a in flights[..., 0].max(1))]
        struck = max(pair.flight(960, seed, strike=True)[0] for seed in range(5))
        print(f"| {' | '.join([name, *errors, *angles])} | {struck:.1f}° |")
