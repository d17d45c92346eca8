"""Making champions and a zoo of the finals' winners, and of bodies that are only to be watched."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from creatures.geometry import total_mass
from evolution.bodies.encodings import Encoding
from evolution.champion import Champion, Selection, crown, search_platform
from evolution.config import Search
from evolution.evaluation import Changes, Evaluation, evaluate, reported_gait
from evolution.optimisers.body_archive import Elite
from evolution.optimisers.zoo_stage import zoo_stage
from evolution.runs.zoo import AUDITED, ZooMember
from evolution.search.candidates import Candidate
from evolution.search.finals import Winners
from evolution.workers.raw_results import function_name
from evolution.workers.threads import Workers
from storage.versions import CURRENT
from storage.writing import file_stem
from worlds.simulator import Simulator

_SHORT_AUDIT = 4  # trials, for each body of a zoo but the champion


@dataclass(frozen=True)
class Elites:
    """The best body of each kind so far, best first. Each is grown when it is asked for."""

    encoding: Encoding
    seed: int
    kept: tuple[Elite, ...]

    def __len__(self) -> int:
        return len(self.kept)

    def __getitem__(self, place: int) -> Champion:
        """A champion to be watched. Its figures are the search's, and not pymunk's."""
        scores, candidate = self.kept[place].scores, Candidate.of(self.kept[place], self.encoding)
        return Champion(
            **dict(candidate.experiment),
            format=CURRENT["champion"],
            speed=scores.speed,
            fitness=scores.fitness,
            score=scores.score,
            seed=self.seed,
            genome=tuple(candidate.genome.tolist()),
            selection=Selection(score=scores.score, duration=candidate.experiment.task.duration),
        )


def with_provenance(champion: Champion, workers: Workers) -> Champion:
    """The champion with a note of the platform, physics and fitness function that found it."""
    platform = search_platform() | {"physics": workers.physics}
    function = workers.fitness and function_name(workers.fitness)
    return champion.replace(custom_fitness=function, platform=platform)


def champions_of(winners: Winners, search: Search, workers: Workers) -> tuple[Champion, ...]:
    """The champion and the other gaits, each selected by the round before its reported trials."""
    return tuple(
        _champion(each, Selection.of(each.rounds[-2]), search, workers)
        for each in winners.champions
    )


def zoo_of(winners: Winners, search: Search, workers: Workers) -> tuple[ZooMember, ...]:
    """The zoo's members, named in order after their gaits: 01-walk, 02-trot."""
    zoo, stage = winners.zoo or [], zoo_stage(search.stages)
    champions = [_champion(each, Selection.of(each.results), search, workers) for each in zoo]
    if zoo and zoo[0] is winners.champions[0]:
        champions[0] = champions_of(winners, search, workers)[0]

    def member(place: int) -> ZooMember:
        """The zoo's member at this place, with its gait's name and its figures."""
        candidate, champion = zoo[place], champions[place]
        gait = reported_gait(
            Simulator(champion, workers.simulator.engine), champion, candidate.results
        )
        name = gait.name if gait else "fall"
        figures = _figures_of_body(candidate) | candidate.figures(stage.traits if stage else ())
        number = f"{place + 1:0{max(len(str(len(zoo))), 2)}}"  # padded, so that the files sort
        return ZooMember(f"{number}-{file_stem(name)}", name, figures, champion)

    return tuple(workers.each(member, range(len(zoo))))


def _champion(
    winner: Candidate, selection: Selection, search: Search, workers: Workers
) -> Champion:
    """Make a champion of a winner of the finals, with a record of the search that found it."""
    champion = crown(winner.genome, search.seed, winner.results, selection)
    # From an evolved body, the same search would not lead to it again.
    return with_provenance(champion, workers).replace(search=None if winner.elite else search)


def _figures_of_body(winner: Candidate) -> dict[str, float]:
    """The columns of zoo.csv that only an evolved body has."""
    if not winner.elite:
        return {}
    return {
        "links": len(winner.experiment.creature.links),
        "score": winner.score,
        "id": winner.elite.id,
        "mass": round(total_mass(winner.experiment.creature), 6),
        "falls": int(winner.results.tallies["fell"].sum()),
    }


def audited(
    workers: Workers, zoo: Sequence[ZooMember], verdict: Evaluation
) -> tuple[ZooMember, ...]:
    """A zoo of bodies with each member's verdict among its figures. `verdict` is the champion's.

    The others' audits are too short to count falls by, so none may fall in its reported trials.
    """

    def judged(place: int, member: ZooMember) -> ZooMember:
        champion, short = member.champion, Changes(trials=_SHORT_AUDIT)
        own = verdict
        if place:  # at 0 is the run's champion, which has had the full audit
            own = evaluate(workers.for_body(champion), champion, short, audit=True)
        passed = bool(own.audit and own.audit.passed) and not (place and member.figures["falls"])
        return dataclasses.replace(member, figures={**member.figures, AUDITED: int(passed)})

    return tuple(judged(place, member) for place, member in enumerate(zoo))
