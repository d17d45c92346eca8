"""Episodes on pymunk that can be copied and pickled.

The solver's state lies in C, contact impulses and all, and cannot be read out whole. A trial is a
pure function of its start and its actions, so a copy plays them again and gets the same bits.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from storage.errors import InputError
from worlds.engines import open_simulator
from worlds.experiment import Experiment
from worlds.simulator import Simulator
from worlds.space_episodes import SpaceEpisodes
from worlds.trials import TrialSet

_MOST_BYTES = 250_000_000  # of actions, so that an endless episode does not fill the memory
_BYTES_BESIDE_A_ROW = 48  # what Python spends on holding it


class _Past(NamedTuple):
    actions: Sequence[bytes]  # a row for each step, as far back as the oldest episode goes
    starts: dict[int, tuple[int, TrialSet]]  # each copy's first row, and its trial
    waiting: dict[int, TrialSet]  # restarts that the next step will carry out


class ReplayableEpisodes(SpaceEpisodes):
    """Keeps the start and the actions of each episode that is under way."""

    def __init__(self, simulator: Simulator, count: int) -> None:
        super().__init__(simulator, count)
        most_rows = _MOST_BYTES // (self.actions.nbytes + _BYTES_BESIDE_A_ROW)
        self._rows: deque[bytes] = deque(maxlen=most_rows)
        self._steps, self._began_at = 0, np.zeros(count, int)
        self._under_way: dict[int, TrialSet] = {}
        self._waiting: dict[int, TrialSet] = {}

    def start_from(self, index: int, trial: TrialSet) -> None:
        """Have copy `index` begin this trial at the next `begin` or step, and note that."""
        super().start_from(index, trial)
        self._waiting[index] = trial

    def step(self) -> bool:
        """Step all copies, and record their actions. False, with no step, if an action is NaN."""
        if not super().step():
            return False
        self._rows.append(self.actions.tobytes())
        self._steps += 1
        if self._waiting:
            self._note_starts(list(self._waiting))
        return True

    def begin(self, mask: Any = True) -> None:
        """Restart the copies in `mask` (True is all) now, and record where their episodes begin."""
        super().begin(mask)
        self._note_starts(np.flatnonzero(np.broadcast_to(mask, len(self.actions))).tolist())

    def _note_starts(self, indices: Iterable[int]) -> None:
        """Record that these copies begin now, and drop the actions that no episode needs."""
        for index in indices:
            self._began_at[index], self._under_way[index] = self._steps, self.trial(index)
            self._waiting.pop(index, None)
        for _ in range(len(self._rows) - (self._steps - self._began_at.min())):
            self._rows.popleft()

    def close(self) -> None:
        super().close()
        for kept in (self._rows, self._under_way, self._waiting):
            kept.clear()

    def _past(self) -> _Past:
        """All that it takes to play the episodes again up to now."""
        first_rows = (self._began_at - (self._steps - len(self._rows))).tolist()
        starts = {index: (first_rows[index], trial) for index, trial in self._under_way.items()}
        if any(row < 0 for row, _ in starts.values()):
            raise InputError(
                f"this environment keeps the actions of its last {self._rows.maxlen:,} steps, and"
                " an episode has lasted longer; reset it before you copy or pickle it"
            )
        return _Past(actions=list(self._rows), starts=starts, waiting=dict(self._waiting))

    def __setstate__(self, past: _Past) -> None:
        """Play the past again, beginning each copy's episode at the row where it began."""
        starting: dict[int, dict[int, TrialSet]] = defaultdict(dict)
        for index, (row, trial) in past.starts.items():
            starting[row][index] = trial
        for row in range(len(past.actions) + 1):
            if row in starting:
                self._start_all(starting[row])
                self.begin(np.isin(np.arange(len(self.actions)), list(starting[row])))
            if row < len(past.actions):
                self.actions[:] = np.frombuffer(past.actions[row]).reshape(self.actions.shape)
                self.step()
        self._start_all(past.waiting)

    def _start_all(self, trials: dict[int, TrialSet]) -> None:
        """Give each of these copies, by index, the trial that it is to begin next."""
        for index, trial in trials.items():
            self.start_from(index, trial)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """New episodes in the same state, reached by playing the recorded actions again."""
        twin = type(self)(self.simulator, len(self.actions))  # a simulator never changes
        twin.__setstate__(self._past())
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it as its experiment and its past, which unpickling plays again."""
        simulator = self.simulator
        return (
            open_replayable,
            (simulator.experiment, simulator.engine, len(self.actions)),
            self._past(),
        )


def open_replayable(experiment: Experiment, engine: str, count: int) -> ReplayableEpisodes:
    return ReplayableEpisodes(open_simulator(experiment, engine), count)
