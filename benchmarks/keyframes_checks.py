"""Whether the walk's planted foot slides, and how the kick's hip turns."""

import itertools

import numpy as np
from scipy.spatial.transform import Rotation

from kinematics.animation import read_animation

FRAME = 1e-3  # s


def slide() -> float:
    """The farthest that a foot moves over half a stride from where it landed, m."""
    walk, slides = read_animation("walk"), []
    for foot, lands in (("left_foot", 0.0), ("right_foot", walk.duration / 2)):
        row, times = walk.skeleton.links.index(foot), np.arange(0, walk.duration / 2, FRAME)
        places = np.array([walk.link_poses(walk.at(lands + t))[row, :3] for t in times])
        slides.append(np.linalg.norm(places - places[0], axis=1).max())
    return max(slides)


if __name__ == "__main__":
    print(f"walk: the planted foot slides {1e3 * slide():.2g} mm")
    kick = read_animation("kick")
    hinges = [kick.joints.index(hinge) for hinge in kick.skeleton.balls["right_hip"]]
    for start, end in itertools.pairwise(kick.key_times):
        times = np.linspace(start, end, round((end - start) / FRAME) + 1)
        hips = Rotation.from_euler("xyz", [kick.at(t).values[hinges] for t in times])
        steps = np.degrees((hips[1:] * hips[:-1].inv()).magnitude())
        shortest = np.degrees((hips[-1] * hips[0].inv()).magnitude())
        print(
            f"kick, {start:g} to {end:g} s: the hip turns {steps.sum():.2f}°, and the shortest arc"
            f" is {shortest:.2f}°; {max(steps[0], steps[-1]) / FRAME:.2g}°/s in the frames at the"
            f" keys, {steps.max() / FRAME:.0f}°/s at most"
        )
