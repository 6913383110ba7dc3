"""Calling a function that may raise, print or never return.

The function runs on a thread of its own. A process could be killed more surely, but a lambda or a
function from a notebook cannot be sent to one on macOS or Windows. An alarm signal would work only
on the main thread, and not on Windows.
"""

import contextlib
import contextvars
import ctypes
import io
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TextIO

# How many of the last characters that a call prints are kept.
_KEPT_CHARACTERS = 16_384
# How long one wait lasts. On Windows, Ctrl-C is seen only between waits.
_POLL_SECONDS = 0.02
# How long a thread is given to stop before it is left to itself.
_STOP_SECONDS = 0.5
# The standard streams belong to the whole process, so only one call at a time may replace them.
_STREAMS = threading.Lock()


@dataclass
class Call:
    """How a call ended."""

    result: object = None
    error: BaseException | None = None
    timed_out: bool = False
    printed: str = ""
    """The end of what it wrote to standard output and standard error."""


class _Stop(BaseException):
    """Raised in a thread that has run out of time. `except Exception` does not catch it."""


class _Capture:
    """Stands in for a stream. It keeps what one thread writes, and passes on the rest."""

    def __init__(self, stream: TextIO, thread: threading.Thread, call: Call) -> None:
        self._stream, self._thread, self._call = stream, thread, call

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        if threading.current_thread() is not self._thread:
            return self._stream.write(text)
        self._call.printed += text
        if len(self._call.printed) > 2 * _KEPT_CHARACTERS:
            self._call.printed = self._call.printed[-_KEPT_CHARACTERS:]
        return len(text)


def call_within(seconds: float, function: Callable[[], object]) -> Call:
    """Call `function`, with no input and with its output kept, and stop it after so many seconds."""
    with _STREAMS:
        return _call_alone(seconds, function)


def _call_alone(seconds: float, function: Callable[[], object]) -> Call:
    # An Event would do, but a thread that is stopped while it sets one can leave it locked.
    call, running = Call(), threading.Lock()
    running.acquire()

    def run() -> None:
        # The thread may be stopped at any point, even after the function has returned.
        with contextlib.suppress(_Stop):
            try:
                call.result = function()
            except BaseException as error:
                call.error = error
            running.release()

    thread = threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True)
    streams = sys.stdin, sys.stdout, sys.stderr
    try:
        sys.stdin = io.StringIO()
        sys.stdout, sys.stderr = (_Capture(stream, thread, call) for stream in streams[1:])
        thread.start()
        deadline = time.monotonic() + seconds
        while running.locked() and time.monotonic() < deadline:
            if running.acquire(timeout=_POLL_SECONDS):
                running.release()
        call.timed_out = running.locked()
    finally:
        try:
            _stop(thread, running)
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams
    return call


def _stop(thread: threading.Thread, running: threading.Lock) -> None:
    """Raise `_Stop` in the thread, again and again, since a bare `except:` may swallow it."""
    deadline = time.monotonic() + _STOP_SECONDS
    while running.locked() and thread.ident and thread.is_alive() and time.monotonic() < deadline:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident), ctypes.py_object(_Stop))
        time.sleep(0.001)
