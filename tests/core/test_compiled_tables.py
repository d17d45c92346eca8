"""Compiled code reads rows, and tuples that it holds by their address, as Python does."""

from typing import Any, NamedTuple

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from numerics.compiled import Entry, compiled_apart
from numerics.references import by_reference
from numerics.views import unstacked


@by_reference
class Inner(NamedTuple):
    totals: Any
    counts: Any


@by_reference
class Outer(NamedTuple):
    values: Any
    inner: Inner


@compiled_apart
def add_up(copy):
    for value in copy.values:
        copy.inner.totals[0] += value
        copy.inner.counts[0] += 1


def add_up_each(stacked):
    for index in range(len(stacked.values)):
        add_up(unstacked(stacked, index))


native = Entry(add_up_each, "a test", ["numerics"])


@given(st.integers(0, 5), st.integers(0, 5))
def test_each_copy_of_nested_tables_is_read_and_written_where_it_lies(copies, length):
    values = np.arange(copies * length, dtype=float).reshape(copies, length)
    for function in (add_up_each, native):
        inner = Inner(np.zeros((copies, 1)), np.zeros((copies, 1), np.int64))
        function(Outer(values, inner))
        assert inner.totals[:, 0].tolist() == values.sum(axis=1).tolist()
        assert inner.counts[:, 0].tolist() == [length] * copies


def pick(row, index):
    def doubled(value):  # a closure, which only some functions are searched for
        return 2 * value

    return doubled(row[index]) + row[np.uint32(0)] + row[::2][0]


native_pick = Entry(pick, "a test", ["numerics"])


@given(st.integers(-5, 4))
def test_an_index_may_count_from_either_end(index):
    row = np.array([1.0, 10.0, 100.0, 1e3, 1e4])
    assert native_pick(row, index) == 2 * row[index] + 2
