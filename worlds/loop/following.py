"""The target that a creature may follow: moving it, and counting how near the creature keeps."""

from numerics.branching import gather, maximum, minimum
from numerics.compiled import compiled, compiled_apart
from numerics.elementary import floor
from numerics.records import Floats
from worlds.frames import norm
from worlds.tables.model import Model
from worlds.tables.state import State
from worlds.tables.tally import PATH_RATE

_FAR_AHEAD = 1e9  # m: where eyes look when there is no target


@compiled_apart
def move_target(model: Model, state: State, paths: Floats) -> None:
    """Put the target where the trial's path has it now.

    A path has a row of x and y from the start for each 1/PATH_RATE s, or no rows.
    """
    run, tally, path, rows = state.run[0], state.tally[0], state.trial[0].path, paths.shape[1]
    if run.target_from_outside:
        return
    if not rows:
        tally.target_x, tally.target_y = _FAR_AHEAD, 0.0
        return
    place = minimum(tally.time * PATH_RATE, rows - 1.0)
    row = minimum(floor(place), rows - 2)
    x, y = gather(paths, path, row, 0), gather(paths, path, row, 1)
    tally.target_x = run.start_x + x + (place - row) * (gather(paths, path, row + 1, 0) - x)
    tally.target_y = run.start_y + y + (place - row) * (gather(paths, path, row + 1, 1) - y)


@compiled
def count_following(model: Model, state: State, duration: float) -> None:
    """Tally a tick's distance to the target, its closeness over staying put, and `farthest`."""
    run, tally, size = state.run[0], state.tally[0], model.scene[0].body_length
    dx, dy = tally.target_x - run.start_x, tally.target_y - run.start_y
    distance = norm(dx - tally.x, dy - tally.y)
    tally.target_distance_sum += distance * duration
    tally.closeness_sum += (size / (size + distance) - size / (size + norm(dx, dy))) * duration
    tally.farthest = maximum(tally.farthest, norm(tally.x, tally.y))
