"""What a creature is asked to do: one file for each task."""

from storage.registry import Registry
from worlds.tasks.climb import Climb
from worlds.tasks.fly import Fly
from worlds.tasks.follow import Follow
from worlds.tasks.jump import Jump
from worlds.tasks.run import RunTask, Swim
from worlds.tasks.steer import Steer
from worlds.tasks.task import Task

TASKS: Registry[Task] = Registry(
    "task", Task, "type", [RunTask, Swim, Climb, Jump, Follow, Fly, Steer]
)
