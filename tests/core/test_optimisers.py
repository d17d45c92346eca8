import random
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from controllers.genes import Genes, Value
from evolution.optimisers import STAGES
from tests.support import STAGES_OF_GENOMES

GENES = Genes([Value(f"gene {i // 4}", f"value {i % 4}", 0, 1, tunable=i != 5) for i in range(12)])
PEAK = np.linspace(0.1, 0.9, 12)
NO_POOL = np.zeros((0, 12))


def height(genomes):
    return -((genomes - PEAK)[:, GENES.tunable] ** 2).sum(axis=1)


def build(method, pool=NO_POOL, genes=GENES, **settings):
    return STAGES[method].model_validate({"population": 24} | settings).build(genes, pool)


def step(optimiser, number, objective=height):
    rng = np.random.default_rng(number)
    genomes = optimiser.ask(rng).genomes
    optimiser.tell(genomes, objective(genomes), rng)
    return genomes


# PPO learns from episodes rather than from fitnesses, and has its own tests.
@pytest.mark.parametrize("method", [method for method in STAGES_OF_GENOMES if method != "ppo"])
class TestEveryOptimiser:
    def test_it_climbs_and_stays_within_bounds(self, method):
        optimiser = build(method)
        generations = [step(optimiser, number) for number in range(60)]
        assert all(((genomes >= 0) & (genomes <= 1)).all() for genomes in generations)
        first, last = height(generations[0]).max(), height(optimiser.leaders())[0]
        assert last > (first if method == "random" else -0.02)

    def test_its_state_is_all_that_it_needs_to_go_on(self, method):
        whole, state = build(method), {}
        for number in range(8):
            resumed = build(method)
            resumed.state = {name: values.copy() for name, values in state.items()}
            resumed.ask(np.random.default_rng(99))  # a generation that was given up
            assert np.array_equal(step(resumed, number), step(whole, number))
            state = resumed.state

    def test_it_leaves_the_callers_random_state_alone(self, method):
        before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
        optimiser = build(method)
        for number in range(3):
            step(optimiser, number)
        assert (random.getstate(), np.random.get_state()[1].tolist()) == before  # noqa: NPY002

    def test_draws_from_the_global_generators_change_nothing(self, method):
        def meddle(*_):  # as another thread might, between any two calls
            random.random()
            np.random.random()  # noqa: NPY002

        calm, disturbed = build(method), build(method)
        for number in range(3):
            sys.setprofile(meddle)
            try:
                genomes = step(disturbed, number)
            finally:
                sys.setprofile(None)
            assert np.array_equal(genomes, step(calm, number))

    def test_it_starts_from_the_pool(self, method):
        optimiser = build(method, PEAK[None])
        step(optimiser, 0)
        assert optimiser.leaders()[0] == pytest.approx(PEAK)

    def test_a_flat_landscape_does_it_no_harm(self, method):
        optimiser = build(method, population=4)
        for number in range(300):
            assert np.isfinite(
                step(optimiser, number, lambda genomes: np.zeros(len(genomes)))
            ).all()


def bred(seed, **settings):
    """Parents, best first, and their children. Each parent is one value throughout."""
    parents = np.repeat(np.linspace(0.8, 0.2, 200)[:, None], 12, axis=1)
    optimiser = build("ga", parents, population=200, elites=2, **settings)
    step(optimiser, seed, lambda genomes: genomes[:, 0])
    return parents, step(optimiser, seed + 1)


@given(st.integers(0, 10**6), st.sampled_from(["tournament", "roulette", "uniform"]))
def test_crossover_takes_whole_genes_from_the_best_and_elites_survive(seed, selection):
    parents, children = bred(seed, selection=selection, crossover=1, mutate=0, hard_mutate=0)
    genes = children.reshape(200, 3, 4)
    assert np.array_equal(children[:2], parents[:2])
    assert (np.ptp(genes, axis=2) == 0).all()
    assert set(children.ravel()) <= set(parents[:50, 0])
    assert {len(set(child)) for child in children} == {1, 2}


@pytest.mark.parametrize("selection", ["tournament", "roulette"])
def test_selection_favours_the_better_parents(selection):
    parents, children = bred(0, selection=selection, mutate=0, hard_mutate=0)
    assert children.mean() > parents[:50].mean() + 0.015


@pytest.mark.parametrize("hard", [False, True])
def test_mutation_reaches_every_value_of_a_gene(hard):
    optimiser = build(
        "ga", np.full((500, 12), 0.5), population=500, mutate=int(not hard), hard_mutate=int(hard)
    )
    step(optimiser, 0)
    moves = np.abs(step(optimiser, 1) - 0.5)
    shares = (moves > 0).mean(axis=0)
    assert shares.min() > 0.7 * shares.max()
    assert moves.max() == pytest.approx(0.5 if hard else 0.1, rel=0.02)


def test_ascent_moves_one_tunable_value_by_delta_and_keeps_only_gains():
    start = np.full((1, 12), 0.5)
    optimiser = build("ascent", start, delta=0.05)
    step(optimiser, 0)
    moves = step(optimiser, 1)[1:] - start
    assert ((moves != 0).sum(axis=1) == 1).all()
    assert np.abs(moves).max(axis=1) == pytest.approx(0.05)
    heights = []
    for number in range(2, 20):
        step(optimiser, number)
        heights.append(height(optimiser.leaders())[0])
    assert np.diff(heights).min() > -1e-15
    assert optimiser.leaders()[0, 5] == 0.5


@pytest.mark.parametrize(("temperature", "moves"), [(0, False), (5, True)])
def test_annealing_accepts_a_loss_only_while_warm(temperature, moves):
    optimiser = build("anneal", PEAK[None], temperature=temperature)
    for number in range(5):
        step(optimiser, number, lambda genomes: 1 + height(genomes))
    assert (not np.array_equal(optimiser.leaders()[0], PEAK)) == moves


def test_restarts_begin_afresh_and_hand_on_the_winner_of_every_try():
    whole, state, generations = build("ga", PEAK[None], restart=3), {}, []
    for number in range(10):
        resumed = build("ga", PEAK[None], restart=3)
        resumed.state = {name: values.copy() for name, values in state.items()}
        generations.append(step(whole, number))
        assert np.array_equal(step(resumed, number), generations[-1])
        state = resumed.state
    assert not np.isin(generations[3], generations[2]).any()
    winners = [last[height(last).argmax()] for last in generations[2::3]]
    assert np.array_equal(whole.leaders()[:3], sorted(winners, key=lambda w: -height(w[None])[0]))
    assert len(whole.leaders()) == 3 + 24


def test_each_scattered_try_has_one_extreme_design_of_its_own():
    preset = [Value(str(index), "gain", -1, 1, start=0.5) for index in range(20)]
    genes = Genes([*preset, Value("node", "weight", -1, 1)])
    optimiser = STAGES["ga"](population=8, scatter=True).build(genes, np.zeros((0, 21)))
    first, second = (optimiser.ask(np.random.default_rng(seed)).genomes for seed in (1, 2))
    assert set(first[:, :20].flat) == {0, 1} and (first[:, :20] == first[0, :20]).all()
    assert (first[0, :20] != second[0, :20]).any() and len(set(first[:, 20])) == 8


def test_ascent_seldom_takes_luck_for_progress():
    def drift(wins):
        optimiser, noise = build("ascent", PEAK[None], wins=wins), np.random.default_rng(0)
        for number in range(60):
            step(optimiser, number, lambda rows: height(rows) + noise.normal(0, 0.003, len(rows)))
        return -height(optimiser.leaders())[0]

    assert drift(3) < drift(1)
    assert drift(3) < 0.01


@pytest.mark.parametrize("covariance", ["full", "diagonal"])
def test_each_form_of_cma_learns_the_scale_of_each_value(covariance):
    scales = np.logspace(0, 2.5, 12)
    optimiser = build("cma", covariance=covariance, sigma=0.2)
    for number in range(200):
        genomes = step(optimiser, number, lambda rows: -((rows - PEAK) ** 2 * scales).sum(axis=1))
        if np.abs(optimiser.leaders()[0] - PEAK).max() < 0.003:
            break
    assert number < 150
    assert genomes[:, 0].std() > 3 * genomes[:, -1].std()
