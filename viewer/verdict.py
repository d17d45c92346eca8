"""Reads the verdict of a run's audit, for the window and the page to show."""

import logging
import re
from typing import Any

from pydantic import BaseModel, FiniteFloat, ValidationError, field_validator

from storage.errors import printable
from storage.run_layout import REPORT

log = logging.getLogger("evogait")
_KEY_IN_BACKTICKS = re.compile(r"`(fragile|fragile: false|width)`")  # a link's name stays as it is


class Verdict(BaseModel):
    """Holds the keys of `evaluate --audit --json` that a view shows."""

    passed: bool
    reasons: list[str]
    advice: list[str]
    notes: list[str]
    unchecked: list[str]
    score: FiniteFloat
    retention: FiniteFloat
    steadiness: FiniteFloat
    falls: int
    duration: FiniteFloat
    trials: list[Any]
    commands: dict[str, Any] | None = None

    @field_validator("reasons", "advice", "notes")
    @classmethod
    def _as_prose(cls, messages: list[str]) -> list[str]:
        """Put the keys that the audit names in quotes, and not in backticks."""
        return [_KEY_IN_BACKTICKS.sub(r"“\1”", printable(message)) for message in messages]

    @property
    def summary(self) -> str:
        """Give the verdict in words, with its first reason and what to try for that."""
        if self.passed:
            return "Audit passed"
        return " ".join(["Audit failed:", *(f"{r}." for r in self.reasons[:1]), *self.advice[:1]])


def read_verdict(stored: object) -> Verdict | None:
    """Check the `audit` of a run's report. Returns None if there is none, or it is damaged."""
    if stored is None:
        return None
    try:
        return Verdict.model_validate(stored)
    except ValidationError:
        log.warning("The audit in %s is damaged, and is left out.", REPORT)
        return None
