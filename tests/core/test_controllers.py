import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evogait
from controllers import CONTROLLERS, san
from storage.shipped import shipped
from tests.core.rigs import record
from worlds.simulator import Simulator

WITHOUT_LEGS_TO_STEER = "bird", "car", "fish", "jansen", "snake", "twolink"


def simulator_for(kind, creature="bounder", engine="compiled"):
    return Simulator(
        evogait.load_config("san", creature=creature, overrides={"controller": kind}), engine
    )


@pytest.mark.parametrize("kind", CONTROLLERS)
class TestEveryController:
    def test_its_genes_cover_the_genome_once(self, kind):
        genes = simulator_for(kind).controller.genes
        assert sorted(np.concatenate(genes.groups)) == list(range(genes.size))
        assert len(set(genes.names)) == genes.size
        assert len(genes.tunable)

    @pytest.mark.parametrize("creature", shipped("creature"))
    def test_it_drives_every_body(self, kind, creature):
        if kind == "agile" and creature in WITHOUT_LEGS_TO_STEER:
            with pytest.raises(evogait.InputError, match="stands on legs"):
                simulator_for(kind, creature)
            return
        sim = simulator_for(kind, creature)
        genomes = sim.controller.genes.random(np.random.default_rng(0), 4)
        traces = [record(sim, genome, 0.3, 240, 10) for genome in genomes]
        assert max(np.abs(trace.torques).max() for trace in traces) > 0.001
        assert all(np.abs(trace.commands).max() <= 1 for trace in traces)

    def test_a_result_does_not_depend_on_the_rest_of_the_batch(self, kind):
        sim = simulator_for(kind)
        genomes = np.random.default_rng(1).random((9, sim.controller.genes.size))
        genomes[0], genomes[1] = 0, 1
        trials = sim.trials([1], 0.5)
        together = sim.run(genomes, trials)
        alone = [sim.run(genome[None], trials).fitness[0] for genome in genomes[::-1]]
        assert together.fitness.tolist() == alone[::-1]
        assert np.isfinite(together.fitness).all()


def test_a_hidden_node_has_delay_and_hysteresis():
    k1, k2, dt = 8.0, 4.0, 1 / 64
    parameters = np.array([k1, k2, 1.0, 0.0, 0.0, 0.5])  # sensor → node → actuator
    memory, command = np.zeros(4), np.zeros(1)

    def outputs(sensor, ticks):
        states = []
        for _ in range(ticks):
            san.act(parameters, memory, np.array([sensor]), command, 0.0, dt)
            states.append(memory[0])
        return states

    assert outputs(1.0, 10) == [0] * 7 + [1] * 3  # on after 1/k1
    assert command[0] == 0.5
    assert outputs(0.0, 15) == [1] * 15  # the level falls to 1/16, and the output holds
    assert outputs(1.0, 2) == [1] * 2
    assert outputs(0.0, 6) == [1] * 4 + [0] * 2
    assert outputs(1.0, 7) == [0] * 7


def test_a_gene_is_a_node_and_ascent_tunes_the_published_parameters():
    genes = simulator_for({"type": "san", "hidden": 6}, "luxo").controller.genes
    tuned = {genes.values[index].name for index in genes.tunable}
    assert tuned == {"1/k1", "1/k2", "Amin", "Amax", "ks", "kd", "Smin", "Smax"}
    sizes = sorted(len(group) for group in genes.groups)
    assert sizes == [2] * 4 + [12 + 2] * 6 + [12 + 4] * 2  # angle sensors, hidden nodes, actuators


@given(st.integers(0, 10**6), st.booleans())
def test_tuning_stays_within_fair_bounds(seed, extreme):
    controller = simulator_for("san", "walker").controller
    genome = np.random.default_rng(seed).random(controller.genes.size)
    tuned = controller.decode((genome.round() if extreme else genome)[None])
    designed = controller.decode(np.full((1, controller.genes.size), 0.5))
    for gain in ("ks", "kd"):
        assert (tuned.servos[gain] <= 2 * designed.servos[gain] + 1e-12).all()
        assert (tuned.servos[gain] >= designed.servos[gain] / 2 - 1e-12).all()
    for table, end in ((t, e) for t in (1, 2) for e in ("low", "high")):
        assert np.abs(tuned[table][end] - designed[table][end]).max() <= math.radians(30) + 1e-12
    assert np.abs(controller.weights(genome)).max() <= 2


def test_sine_genes_give_the_published_wave():
    sim = simulator_for("sine", "threelink")
    genome = np.random.default_rng(2).random(8)
    trace = record(sim, genome, 2)
    for actuator, (m, big_m, o, p) in enumerate(genome.reshape(2, 4)):
        m, big_m, o, p = 2 * m - 1, 2 * big_m - 1, 4 * o - 2, 0.1 + 1.9 * p
        wave = (big_m - m) / 2 * (1 + np.sin((trace.time[:-1] + o) * 2 * np.pi / p)) + m
        assert trace.commands[1:, actuator] == pytest.approx(wave)


def test_a_shared_period_is_one_gene():
    controller = simulator_for({"type": "sine", "shared_period": True}, "biped").controller
    waves = controller.waves(np.random.default_rng(0).random((1, 13)))[0]
    assert len(set(waves[:, 3])) == 1
    assert [len(group) for group in controller.genes.groups] == [3, 3, 3, 3, 1]


def test_a_gentle_network_spares_a_large_standing_body_and_no_other():
    def decoded(creature, gentle):
        controller = simulator_for({"type": "san", "gentle": gentle}, creature).controller
        return controller.decode(np.ones((1, controller.genes.size)))

    plain, gentle = decoded("dog", False), decoded("dog", True)
    assert gentle.servos["high"] == pytest.approx(0.7 * plain.servos["high"])
    assert gentle.parameters[0, -1] == pytest.approx(plain.parameters[0, -1] * 2 / 14)
    snake = {
        "links": [{"name": n, "from": [0.2 * n, 0], "to": [0.2 * n + 0.2, 0]} for n in range(9)],
        "joints": [{"parent": n, "child": n + 1} for n in range(8)],
    }
    for creature in (snake, "bounder"):
        assert (decoded(creature, True).parameters == decoded(creature, False).parameters).all()
