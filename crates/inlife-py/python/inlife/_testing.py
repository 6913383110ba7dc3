"""Testing someone's own Life function. The library chooses the boards and judges the results."""

from __future__ import annotations

import functools
import inspect
import numbers
import reprlib
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import numpy as np

from ._calling import call_within
from ._core import test_runner

# No board has a tenth of so many rows, or of so many cells in a row.
_LONGEST_SIDE = 1_000
_MOST_SECONDS = 86_400

_IN_PLACE_ADVICE = """
In Python, `board = new` only rebinds the local name, and the caller ignores what is returned.
Write `board[:] = new` to change the caller's board.
"""


@dataclass(frozen=True, repr=False)
class Report:
    """The outcome of `test`. It is true if the solution passed, and prints as a report."""

    passed: bool
    """Whether the solution was right on every board."""
    board: list[list[int]] | None
    """The smallest board on which it was seen to fail."""
    mistakes: list[str]
    """A sentence for each mistake that explains its results on all the boards."""
    _text: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self._text


def test(function: Callable[[list[list[int]]], object], *, timeout: float = 2.0) -> Report:
    """Test a function that advances a list of lists by one generation, in place, as in LeetCode 289.

    It is run on edge cases and on seeded random boards. The `Report` has the smallest board on
    which it fails, each wrong cell, and the mistake if that is a common one. An exception, or a
    call that takes more than `timeout` seconds, is a failure too.

    >>> inlife.test(inlife.step).passed
    True
    """
    _check_takes_a_board(function)
    if not 0 < timeout <= _MOST_SECONDS:
        raise ValueError(f"expected a timeout above 0 and at most {_MOST_SECONDS} seconds, found {timeout}")
    board, mistakes, text, never_changed = test_runner(functools.partial(_attempt, function, timeout))
    text += _IN_PLACE_ADVICE if never_changed else ""
    return Report(board is None, board, mistakes, text.rstrip())


# Otherwise pytest would collect it from any test file that imports it by name.
test.__test__ = False  # type: ignore[attr-defined]


def _check_takes_a_board(function: object) -> None:
    usage = "expected a function of one board, such as Solution().gameOfLife"
    if not callable(function) or inspect.isclass(function):
        raise TypeError(f"{usage}, found {reprlib.repr(function)}")
    try:
        inspect.signature(function, follow_wrapped=False).bind([])
    except TypeError as error:
        raise TypeError(f"{usage}, but: {error}") from None
    except ValueError:
        # Some native functions do not tell their signature.
        pass


def _attempt(
    function: Callable[[list[list[int]]], object], timeout: float, given: list[list[int]]
) -> tuple[str, object, str]:
    """Run one board. Give the kind of outcome, its detail, and what the function printed."""
    board = [row.copy() for row in given]
    call = call_within(timeout, functools.partial(function, board))
    printed = _encodable(call.printed)
    if call.timed_out:
        return "timed out", timedelta(seconds=timeout), printed
    if call.error is not None:
        return "crashed", _encodable(_describe(call.error)), printed
    try:
        cells = _rows(board)
    except _NotRows as error:
        return "unreadable", _encodable(str(error)), printed
    if cells == given and call.result is not board:
        try:
            return "returned", _rows(call.result), printed
        except _NotRows:
            # Such as None, which is what it should return.
            pass
    return "cells", cells, printed


def _describe(error: BaseException) -> str:
    """The exception, and then the calls that led to it, without the one made from here."""
    calls = traceback.extract_tb(error.__traceback__)[1:]
    return "".join(traceback.format_exception_only(error) + traceback.format_list(calls))


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


class _NotRows(Exception):
    """Something is not rows of integers."""


def _rows(board: object) -> list[list[int]]:
    rows = (_items(row, f"row {y}") for y, row in enumerate(_items(board, "the board")))
    return [[_integer(cell, y, x) for x, cell in enumerate(row)] for y, row in enumerate(rows)]


def _items(values: object, place: str) -> Sequence[Any]:
    items = values.tolist() if isinstance(values, np.ndarray) else values
    if not isinstance(items, Sequence) or isinstance(items, str):
        raise _NotRows(f"{place} is {reprlib.repr(values)}, and not a list")
    if len(items) > _LONGEST_SIDE:
        raise _NotRows(f"{place} has grown to {len(items):,} items")
    return items


def _integer(cell: Any, y: int, x: int) -> int:
    """The cell as an integer. `True` and `1.0` count as 1, since they are equal to it."""
    is_number = issubclass(type(cell), int | numbers.Real | np.bool_)
    if is_number and abs(cell) < 2**63 and cell == int(cell):
        return int(cell)
    raise _NotRows(f"row {y}, column {x} is {reprlib.repr(cell)}, and not 0 or 1")
