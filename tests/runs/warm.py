"""The fork server imports this, so that a child process starts with the engine loaded."""

import distributed  # noqa: F401

import evogait.cli
from evolution.workers import remote  # noqa: F401
from tests.runs.support import CONFIG

evogait.Scorer(CONFIG).close()
