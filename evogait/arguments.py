"""Checking flags and arguments by the same rules as the keys of a file."""

from typing import Annotated, Any

from pydantic import Field

from evolution.search.settings import Search
from storage import limits
from storage.documents import Document
from storage.errors import InputError
from storage.schema import Integer, validate
from worlds.settings import Duration, Iterations, Rate, TrialCount


class _Arguments(Search):
    steps: Annotated[Integer, Field(ge=1, le=10**9)] | None = None
    workers: Annotated[Integer, Field(ge=1, le=limits.WORKERS)] | None = None
    trials: TrialCount | None = None
    duration: Duration | None = None
    rate: Rate | None = None
    iterations: Iterations | None = None


def check_arguments(**arguments: Any) -> None:
    """None stands for one that was not given."""
    try:
        validate(_Arguments, Document(arguments))
    except InputError as error:
        raise InputError(f"--{error.key[0]} {error.problem}") from None
