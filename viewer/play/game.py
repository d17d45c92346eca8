"""A champion in play: a live trial that is stood up again after each fall. It needs no pygame."""

import functools

from creatures.advice import why_agile_fails
from evolution.champion import Champion
from storage.shipped import shipped
from viewer.clip import Clip, Framing
from viewer.figure import own_colour
from viewer.play import rules
from worlds.audit import audit_trials
from worlds.engines import open_simulator
from worlds.settings import Terrain
from worlds.simulator import Simulator
from worlds.trials import Purpose, TrialSet, recovery_time_in_play

OWN_GROUND = "own"
_REHEARSAL = 4.0  # s of a steered trial, from which its views take their measures


class _SteeredClip(Clip):
    """A clip with the wider view that play needs."""

    @functools.cached_property
    def framing(self) -> Framing:
        return rules.framing_for_play(self)


class Game:
    """Runs a champion on one ground as it is told to, and counts its falls and its time.

    `time` is that of the clip, and starts again whenever the creature is stood up.
    """

    def __init__(self, name: str, champion: Champion, ground: str | None = None) -> None:
        """Start on one of its `grounds`, or else on its own."""
        self.name, self._champion = name, champion
        self._own = open_simulator(champion)
        self.speeds = rules.speeds_of(self._own, champion.values)
        self.advice = "" if self.speeds else _how_to_teach(name, champion)
        self.grounds = grounds_for(champion)
        self.best_time: float | None = None  # in which it has crossed the course, s
        self.choose_ground(ground or ("flat" if self.grounds == rules.GROUNDS else OWN_GROUND))

    def choose_ground(self, ground: str) -> None:
        """Start afresh on one of `grounds`."""
        champion, simulator, self.ground = self._champion, self._own, ground
        if ground != OWN_GROUND:
            simulator = Simulator(rules.on_ground(champion, ground), simulator.engine)
        kind, colour = _SteeredClip if self.speeds else Clip, own_colour(champion.creature)
        self.clip = kind(self.name, colour, simulator, champion.values, self._trial(simulator))
        self.finish = rules.finish_line(champion.creature) if ground == "course" else None
        self.restart()

    def _trial(self, simulator: Simulator) -> TrialSet:
        """Make the trial to play, with no pushes, unshifted ground, and `recovery_time_in_play`.

        It has the audit's physics, unless the champion was evolved on one unvarying trial.
        """
        champion = self._champion
        key = [champion.seed, Purpose.REPORT]
        seconds = _REHEARSAL if self.speeds else champion.task.duration
        plan = audit_trials if champion.trials.varied else Simulator.plan
        trial = plan(simulator, key, seconds, pushes=None).only(0)
        trial.table["ground_shift"] = 0
        trial.table["recovery_time"] = recovery_time_in_play(champion)
        return trial

    def restart(self) -> None:
        """Go back to the start, with no falls and no time on the clock."""
        self.falls, self.clock, self.finished = 0, 0.0, False
        self._stand_at(0.0)

    def _stand_at(self, x: float) -> None:
        """Start a new live trial at x, m. The game's `clock` and `falls` are kept."""
        self.time, self.clip.trial.table["start_x"] = 0.0, x
        self.clip.rewind()
        self.live = self.clip.go_live(0.0)

    def advance(self, seconds: float, speed: float) -> None:
        """Simulate on at this asked speed, m/s. Note a finish, and stand it up after a fall."""
        clip = self.clip
        if self.speeds:
            self.live.ask_speed(speed)
        self.time += seconds
        clip.catch_up(self.time)
        has_started = self.clock or speed or not self.speeds  # a steered one waits for a command
        if not self.finished and has_started:
            self.clock += seconds
        x = float(clip.centre(self.time)[0])
        if self.finish and x >= self.finish and not self.finished:
            self.finished, self.best_time = True, min(self.clock, self.best_time or self.clock)
        if clip.mishap(self.time) and self.time >= clip.ends_at + rules.PAUSE_AFTER_FALL:
            self.falls += not self.finished
            self._stand_at(rules.place_to_stand(clip.surface, x, clip.size) if clip.surface else x)

    def jump(self) -> None:
        """Ask the creature to jump. One that takes no commands is left alone."""
        if self.speeds:
            self.live.jump()


def grounds_for(champion: Champion) -> tuple[str, ...]:
    """List the grounds that it can play on, with its own last unless that is flat."""
    if champion.world.medium == "water":
        return ()
    return rules.GROUNDS + (OWN_GROUND,) * (champion.world.terrain != Terrain())


def _how_to_teach(name: str, champion: Champion) -> str:
    """Say that a champion takes no commands, and how to get one that does."""
    creature = champion.creature
    if champion.world.medium == "water" or why_agile_fails(creature):
        return f"{name} takes no commands. Only a body with legs can learn to, as dog-agile has."
    if name not in shipped("champion") or creature.name not in shipped("creature"):
        return f"{name} takes no commands. To teach its body: evogait evolve agile --creature FILE"
    if (taught := f"{creature.name}-agile") in shipped("champion"):
        return f"{name} takes no commands. For one that does: evogait play {taught}"
    teach = f"evogait evolve agile --creature {creature.name}"
    return f"{name} takes no commands. To teach its body: {teach}"
