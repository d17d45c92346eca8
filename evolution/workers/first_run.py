"""A first run, whose search starts in lanes while another process compiles pymunk's loop."""

import contextlib
import logging
from concurrent.futures import wait
from typing import Any

from controllers.base import act_signature
from evolution.workers.processes import child_process
from evolution.workers.threads import POLL, Workers
from numerics.lane_types import NATIVE_WIDTH
from worlds.engines import self_checked
from worlds.experiment import Experiment
from worlds.provenance import plugins_in
from worlds.simulator import Simulator

log = logging.getLogger("evogait")


class FirstRunWorkers(Workers):
    """Workers that are ready as soon as the lanes are. Work on pymunk waits for the other process.

    That process only fills the cache. Whatever fails there is tried again here, and reported then.
    """

    def __init__(self, experiment: Experiment, count: int | None, physics: str) -> None:
        """Start another process compiling pymunk's loop, and open the lanes in this one."""
        self._pymunk_checked = False
        with contextlib.ExitStack() as stack:
            other_process = stack.enter_context(child_process())
            self._compiling = other_process.submit(_fill_cache, _without_plugins(experiment))
            super().__init__(Simulator(experiment), count, None, physics)
            if not self.lanes:
                self.await_pymunk()
            self._other_process = stack.pop_all()

    def close(self) -> None:
        super().close()
        self._other_process.close()

    @property
    def pymunk_ready(self) -> bool:
        """Whether the other process has ended its compiling, even if that failed."""
        return self._compiling.done()

    def await_pymunk(self) -> None:
        """Wait for the other process to compile pymunk's loop, and then load and check that."""
        if self._pymunk_checked:
            return
        if not self.pymunk_ready:
            log.info("Waiting for pymunk's step loop, which is still compiling.")
        while wait([self._compiling], POLL).not_done:
            self.check()
        self.simulator, self._pymunk_checked = self_checked(self.simulator), True


def _without_plugins(experiment: Experiment) -> dict[str, Any]:
    """The sections of an experiment that another process needs, and can load, to compile for it."""
    if plugins_in(experiment.controller):
        return {"creature": experiment.creature}
    return {"creature": experiment.creature, "controller": experiment.controller}


def _fill_cache(sections: dict[str, Any]) -> None:
    """Compile the controller for the lanes, and then pymunk's loop, which serves any experiment."""
    simulator = Simulator(Experiment.model_validate(sections))
    simulator.controller.act.native(act_signature(NATIVE_WIDTH))
    simulator.prepare()
