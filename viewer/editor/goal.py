"""Turns the choice of a task, a course and a controller into the config that E evolves with.

It starts from the shipped config that suits the choice best, and changes only what differs.
"""

import contextlib
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from creatures import geometry
from creatures.body_plans import body_plan, plan_of
from creatures.creature import Creature
from creatures.footfalls import LEAPING, gaits_of
from evolution.config import Config
from evolution.runs.input_files import read_config
from storage.documents import Document, read_document
from storage.errors import OVERRIDES, InputError
from storage.shipped import locate, shipped
from storage.validation import validate
from viewer.editor import structure
from viewer.editor.messages import why_still
from worlds.experiment import USUAL_STRAY
from worlds.settings import Terrain
from worlds.tasks.run import RunTask

CONFIGS = {
    "sprint": "A natural run, as fast as it can",
    "stroll": "A natural walk, at an easy pace",
    "san": "Any gait at all, by a sensor network",
}
TASKS = {
    "run": "As fast as it can, to the right",
    "walk": "At an easy pace for its size",
    "climb": "As high as it can, up a slope or stairs",
    "jump": "As high as it can, every 2 s",
    "fly": "Let go in the air, it must stay up and gain height",
    "follow": "Keep close to a point that moves",
}
IN_WATER = {"run": "swim", "walk": "cruise", "follow": "follow"}
"""Maps each task that can be done in water to its name there."""
COURSES = ("flat", "slope", "rough", "stairs", "hurdles", "gaps")
CONTROLLERS = {
    "rhythm": "A clock with reflexes, for natural gaits",
    "san": "A network of its sensors, for any gait at all",
    "mlp": "A small neural network, which suits wheels",
    "sine": "A sine wave of torque in each motor",
    "leap": "Crouch, push and land, for jumping",
}
GAITS = {
    None: "What an animal of this build would do",
    "walk": "Its feet step in turn, and it never leaves the ground",
    "run": "The legs of a pair take turns, in whatever order is best",
    "trot": "Diagonal feet land together",
    "pace": "The feet of one side land together",
    "canter": "Three beats: a hind foot, a diagonal pair, and a fore foot",
    "gallop": "Four beats: both hind feet, both fore feet, and a leap",
    "bound": "The hind feet land together, and then the fore feet",
    "hop": "All feet land together",
    "crawl": "A wave runs along it, and it never leaves the ground",
    "tripod": "Each foot takes turns with its neighbours",
    "wave": "Its feet step one after another, from the back to the front",
}
USUAL = next(iter(CONFIGS))
TEACHING = "agile"  # the config whose champions take commands

_TASK_FROM = {"jump": "jumpers", "fly": "bird", "follow": "fish-chase"}
_STEPPING, _LEAPING = "dog-stairs", "dog-hurdles"
_LEAPING_TASK = "At a steady pace, to the right, and without knocking into things"
_OBSTACLES = ("stairs", "hurdles", "gaps")
_CONTROLLER_FOR = {"jump": "leap", "fly": "rhythm", "follow": "san"}
_TOO_FAST_TO_WALK = ("run", *LEAPING)
_RISING = ("slope", "stairs")
_SLOPE = 10  # °
_RUNNING_FROUDE = 1.0  # no walk is faster
_JOGGING_FROUDE = 1.5  # over obstacles, for a body that is not sure-footed


class SearchGoal(NamedTuple):
    """Names a search's task, course, controller and gait, and any --config that it builds on."""

    task: str = "run"
    course: str = "flat"
    controller: str = "rhythm"
    config: str | None = None
    gait: str | None = None  # None leaves it to the config

    @classmethod
    def of_config(cls, config: str) -> "SearchGoal":
        """Read the goal that a config has by itself."""
        path = locate(config, "config")
        document = read_document(path / "config.yaml" if path.is_dir() else path)
        task, world = _section(document, "task"), _section(document, "world")
        kind = {"swim": "run"}.get(kind := str(task.get("type", "run")), kind)
        course, paced = "flat", False
        with contextlib.suppress(InputError):  # evolving will say what is wrong, and where
            course = _course_of(validate(Terrain, Document(world.get("terrain") or {})))
            paced = kind == "run" and _is_easy_pace(task)
        controller = str(_section(document, "controller").get("type", "san"))
        own = None if config in CONFIGS else config
        return cls("walk" if paced else kind, course, controller, own)

    def with_task(self, task: str) -> "SearchGoal":
        """Choose a task, and with it a course and a controller that it can be done with."""
        course, controller = self.course, self.controller
        if task == "climb" and course not in _RISING:
            course = _RISING[0]
        elif task in _TASK_FROM:
            course = "flat"
        if controller == _CONTROLLER_FOR.get(self.task):
            controller = "rhythm"  # the old task's own controller goes with it
        return SearchGoal(task, course, _CONTROLLER_FOR.get(task, controller), self.config)

    def gaits_for(self, body: Creature) -> tuple[str, ...]:
        """List the gaits that may be asked of a body for this task and controller."""
        if (
            self.controller != "rhythm"
            or self.task not in ("run", "walk", "climb")
            or not plan_of(body)
        ):
            return ()
        gaits = gaits_of(body)
        return tuple(gait for gait in gaits if self.task != "walk" or gait not in _TOO_FAST_TO_WALK)

    def for_body(self, body: Creature) -> "SearchGoal":
        """Fit the goal to the body's legs and habitat. Water has no course, and fewer tasks."""
        if self.gait and self.gait not in self.gaits_for(body):
            return self._replace(gait=None).for_body(body)
        if body.habitat != "water":
            return self
        on_land_only = self.task in TASKS and self.task not in IN_WATER
        return (self.with_task("run") if on_land_only else self)._replace(course="flat")

    def describe_task(self) -> str:
        """Say in a line what the task asks for."""
        return _LEAPING_TASK if _leaps(self) else TASKS.get(self.task, "")

    def words(self, body: Creature) -> str:
        """Sum the goal up, such as "run · stairs · rhythm"."""
        if body.habitat == "water":
            return f"{IN_WATER.get(self.task, self.task)} · {self.controller}"
        return f"{self.task} · {self.course} · {self.gait or self.controller}"


def config_for(body: Creature, goal: SearchGoal, settings: Sequence[str] = ()) -> Config:
    """Make the config that evolves a body for a goal. `settings`, from --set, have the last word.

    Raises an InputError that says why, if the goal cannot work for this body.
    """
    body, goal = structure.finished(body), goal.for_body(body)
    if still := why_still(body):
        raise InputError(still)
    base = goal.config or _shipped_base(goal)
    own = SearchGoal.of_config(base)
    if goal != own or goal.config is None:
        _check(body, goal)
    changes: dict[str, Any] = {}
    if goal.controller != own.controller:
        source = _TASK_FROM["jump"] if goal.controller == "leap" else _shipped_base(goal)
        changes["controller"] = _section(_shipped(source), "controller")
    if goal.task != own.task or goal.config is None:
        changes["task"] = _task(goal)
        if _leaps(goal):  # with other stages, it learns to stop short of the first obstacle
            changes["search.stages"] = _section(_shipped(_LEAPING), "search")["stages"]
            if not _is_sure_footed(body):
                changes["task"]["froude"] = _JOGGING_FROUDE
    if goal.course != own.course:
        changes["world.terrain"] = terrain_for(body, goal.course)
    if goal.gait:
        changes |= {"controller.gait": goal.gait, "controller.phases": None}
        changes["task.fitness.stray"] = USUAL_STRAY
    chosen = [f"{key}={json.dumps(value)}" for key, value in changes.items()]
    try:
        return read_config(base, [*chosen, *settings], body)
    except InputError as error:
        if error.file != OVERRIDES:
            raise
        # With no settings the choice is to blame, and no flag.
        raise InputError(error.for_the_command_line() if settings else error.problem) from None


def terrain_for(body: Creature, course: str) -> dict[str, Any]:
    """Make a config's `world.terrain` for a course, scaled to the body's hip height and length."""
    size, tidy = geometry.body_length(body), geometry.tidy
    hip = body_plan(body).hip_height or max(geometry.centre_height(body), size / 10)
    run_up = max(8 * hip, 3 * size)
    layout = {"spacing": tidy(1.5 * run_up), "start": tidy(run_up)}
    hurdle, gap = (hip / 3, hip / 2) if _is_sure_footed(body) else (hip / 10, hip / 10)
    terrains: dict[str, dict[str, Any]] = {
        "flat": {},
        "slope": {"slope": _SLOPE},
        "rough": {"roughness": tidy(hip / 6), "bump_length": max(tidy(hip / 2), 0.01)},
        "stairs": {"stairs": {"rise": tidy(hip / 5), "run": tidy(max(0.625 * hip, size / 4))}},
        "hurdles": {"hurdles": {"height": tidy(hurdle), **layout}},
        "gaps": {"gaps": {"width": tidy(gap), **layout}},
    }
    return terrains[course]


def _is_sure_footed(body: Creature) -> bool:
    """Tell whether a body has four legs to catch a stumble with, and sees the ground ahead."""
    sees = body.sensors is None or any(sensor.type == "ground" for sensor in body.sensors)
    return sees and len(body_plan(body).legs) >= 4


def describe_terrain(terrain: Terrain) -> str:
    """Put the ground's shape and sizes into a few words."""
    if stairs := terrain.stairs:
        return f"Steps {stairs.rise:g} m high and {stairs.run:g} m deep"
    if hurdles := terrain.hurdles:
        return f"Walls {hurdles.height:g} m high, every {hurdles.spacing:g} m"
    if gaps := terrain.gaps:
        return f"Pits {gaps.width:g} m wide, every {gaps.spacing:g} m"
    if terrain.points:
        return "The ground that the config draws"
    if height := terrain.roughness or terrain.hill_height:
        return f"{'Bumps' if terrain.roughness else 'Hills'} of up to {height:g} m"
    return f"A slope of {terrain.slope:g}°" if terrain.slope else "Level ground"


def _check(body: Creature, goal: SearchGoal) -> None:
    """Raise an InputError, in the editor's own terms, for a goal that cannot work."""
    if goal.task == "fly" and not body.has_wings:
        raise InputError("it cannot fly without a wing; draw one with the Wing tool")
    if goal.task == "climb" and goal.course in COURSES and goal.course not in _RISING:
        raise InputError("there is nothing to climb; choose the slope or the stairs")
    if goal.task != "follow":
        return
    if goal.controller in ("rhythm", "sine", "leap"):
        raise InputError(f"{goal.controller} cannot see the point to follow; choose san")
    if all(s.type != "eye" for s in structure.listed(body, "sensors")):
        raise InputError("it cannot see the point to follow; select a link and add an eye")


def _shipped_base(goal: SearchGoal) -> str:
    """Name the shipped config whose controller and search suit a goal."""
    if goal.controller in ("san", "mlp", "sine"):
        return goal.controller
    return {"walk": "stroll", "fly": "bird"}.get(goal.task, "sprint")


def _leaps(goal: SearchGoal) -> bool:
    """Say whether the goal is a rhythm's run over hurdles or gaps, with no --config.

    Only that is charged for knocks. A walk cannot avoid them, so it would stop.
    """
    natural_run = (goal.task, goal.controller, goal.config) == ("run", "rhythm", None)
    return natural_run and goal.course in ("hurdles", "gaps")


def _task(goal: SearchGoal) -> dict[str, Any]:
    """Take a goal's `task` section from the shipped config that does most nearly the same."""
    if goal.task in _TASK_FROM:
        return _section(_shipped(_TASK_FROM[goal.task]), "task")
    source = _shipped_base(goal)
    if goal.controller == "rhythm" and goal.course in _OBSTACLES:
        source = _LEAPING if _leaps(goal) else _STEPPING
    task = _section(_shipped(source), "task")
    if goal.task == "walk":
        return task | {"froude": _section(_shipped("stroll"), "task").get("froude")}
    return task | {"type": goal.task}


def _is_easy_pace(task: dict[str, Any]) -> bool:
    """Say whether a `task` section sets a speed, or a Froude number low enough for a walk."""
    pace = validate(RunTask, Document({key: task.get(key) for key in ("speed", "froude")}))
    return bool(pace.speed or 0 < (pace.froude or 0) <= _RUNNING_FROUDE)


def _course_of(terrain: Terrain) -> str:
    """Say which of `COURSES` a terrain is most like."""
    if terrain.course:
        return terrain.course
    if terrain.roughness or terrain.hill_height:
        return "rough"
    return "slope" if terrain.slope else "flat"


def _shipped(name: str) -> Document:
    """Read the shipped config of this name."""
    return read_document(shipped("config")[name])


def _section(document: Document, key: str) -> dict[str, Any]:
    """Read a config's section. `controller: san` is short for `controller: {type: san}`."""
    value = document.get(key) or {}
    return dict(value) if isinstance(value, dict) else {"type": value}
