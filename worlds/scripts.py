"""A task's commands, turned into the tables that the step loop reads."""

from creatures.body_plans import body_plan, gait_length, gait_time
from creatures.geometry import GRAVITY
from worlds.experiment import Experiment
from worlds.tables.model import Model, ScriptLine

_USUAL_SPEEDS = -0.2, 1.0  # × √(g × hip height)


def with_commands(model: Model, experiment: Experiment) -> Model:
    """Set the scene's fields for commands and pushes in place. Returns the model with a script."""
    task, creature, scene = experiment.task, experiment.creature, model.scene[0]
    scene.gives_commands = task.gives_commands or experiment.controller.takes_commands
    if scene.gives_commands or experiment.trials.pushes:
        scene.trunk = creature.link_index(body_plan(creature).trunk)
    if not scene.gives_commands:
        return model
    speeds, unit = getattr(task, "speeds", None), GRAVITY * gait_time(creature)
    scene.gait_length = gait_length(creature)
    scene.speeds_in_parameters = experiment.controller.takes_commands and not speeds
    scene.slowest_command, scene.fastest_command = speeds or (unit * each for each in _USUAL_SPEEDS)
    script = task.script(creature, experiment.world)
    lines: list[dict[str, float]] = [{"flat_out": True}] if script == () else []  # top speed
    for command in script or ():
        tick = round(command.at * scene.control_rate)
        if command.speed is not None:
            lines.append({"tick": tick, "speed": command.speed})
        if command.jump:
            lines.append({"tick": tick, "jump": True})
    return model._replace(script=ScriptLine.table(lines))
