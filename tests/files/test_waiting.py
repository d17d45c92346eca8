"""A wait for another thread can be interrupted, on any system."""

import _thread
import threading
from concurrent.futures import Future

import pytest

from storage.waiting import finish


def test_an_interrupt_that_breaks_no_system_call_still_ends_the_wait():
    job = Future()
    last_resort = threading.Timer(30, job.set_result, [None])
    last_resort.start()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()  # sets a flag, as Windows does
        finish([job])
    last_resort.cancel()
    assert not job.done()


def test_a_jobs_error_is_raised():
    job = Future()
    job.set_exception(ValueError("the cause"))
    with pytest.raises(ValueError, match="the cause"):
        finish([job])
