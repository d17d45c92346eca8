"""What a creature is asked to do: one file for each task."""

from worlds.tasks.base import Task
from worlds.tasks.climb import Climb
from worlds.tasks.follow import Follow
from worlds.tasks.jump import Jump
from worlds.tasks.run import Run, Swim

TASKS: dict[str, type[Task]] = {
    "run": Run,
    "swim": Swim,
    "climb": Climb,
    "jump": Jump,
    "follow": Follow,
}
