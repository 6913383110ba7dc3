"""The functions that return new arrays, and the NumPy conversions that the native half asks for."""

# Evaluated, `ArrayLike` would fill the screen in `help`.
from __future__ import annotations

import contextlib
import itertools
import math
from collections import deque
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import Pattern, check_memory, count, fill_populations, step

# The containers in which boards, rows and cells are nested.
_NESTING = (list, tuple, deque)
# NumPy's own limit. It also ends the search of a list that holds itself.
_MOST_AXES = 64


def evolve(
    board: ArrayLike,
    generations: int | ArrayLike = 1,
    *,
    rule: str = "B3/S23",
    edges: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> NDArray[Any]:
    """Return the board after `generations`, as a new array of the same dtype.

    It takes anything that NumPy can convert, and leaves it untouched. Otherwise it is like `step`.
    """
    array = as_array(board)
    check_memory(array.nbytes)
    result = np.array(array, order="K" if array.ndim == 2 and 0 not in array.strides else "A")
    step(result, generations, rule=rule, edges=edges, threads=threads, device=device)
    return result


def history(
    board: ArrayLike,
    generations: int,
    *,
    rule: str = "B3/S23",
    edges: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> NDArray[Any]:
    """Return the board and each of its next `generations`, in shape (generations + 1, *board.shape)."""
    first = evolve(board, 0, rule=rule, edges=edges, threads=threads, device=device)
    check_memory((count(generations) + 1) * first.nbytes)
    frames = np.empty((count(generations) + 1, *first.shape), first.dtype)
    frames[0] = first
    for before, frame in itertools.pairwise(frames):
        frame[...] = before
        step(frame, rule=rule, edges=edges, threads=threads, device=device)
    return frames


def populations(
    board: ArrayLike,
    generations: int,
    *,
    rule: str = "B3/S23",
    edges: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> NDArray[np.int64]:
    """Return the number of live cells now and after each generation, in shape (generations + 1, *batch).

    The board is unchanged, and no generation is kept. The keywords are those of `step`.
    """
    array, length = as_array(board), count(generations) + 1
    check_memory(8 * length * math.prod(array.shape[:-2]))
    series = np.empty((*array.shape[:-2], length), np.int64)
    fill_populations(array, series.reshape(-1).view(np.uint64), length - 1, rule, edges, threads, device)
    return np.moveaxis(series, -1, 0)


def as_array(board: ArrayLike) -> NDArray[Any]:
    """The board as an array, without a copy if it is one."""
    if isinstance(board, Pattern):
        raise TypeError(
            "expected lists or an array: a Pattern has its own advance, populations, classify and check"
        )
    if isinstance(board, str):
        raise TypeError(
            "expected lists or an array: inlife.loads reads text, and inlife.load a file or a name"
        )
    if not isinstance(board, list | tuple):
        only_dlpack = hasattr(board, "__dlpack__") and not hasattr(board, "__array__")
        array = _unmasked(np.from_dlpack(cast(Any, board)) if only_dlpack else board)
        # A table whose columns differ in type converts to objects.
        is_table = array.dtype == object and array.ndim == 2 and not isinstance(board, np.ndarray)
        return _from_rows(array.tolist()) if is_table else array
    if len(board) == 0:
        return np.zeros((0, 0), np.uint8)
    _refuse_masked(board)
    with contextlib.suppress(ValueError):
        array = np.asarray(board)
        if array.dtype.kind in "biuf":
            return array
    return _from_rows([list(row) for row in board])


def _unmasked(values: object) -> NDArray[Any]:
    """`values` as a plain array. Converting drops any mask, so masked values are refused."""
    _refuse_masked(values)
    # An object such as a netCDF variable shows its mask only once it is converted.
    array = np.asanyarray(values)
    _refuse_masked(array)
    return np.asarray(array)


def _refuse_masked(values: object, depth: int = 0) -> None:
    """Raise if `values`, or any board, row or cell nested in it, has a masked value."""
    if np.ma.is_masked(values):
        raise ValueError("a masked value cannot be used: fill it first")
    if depth > _MOST_AXES:
        raise ValueError(f"the lists are nested more than {_MOST_AXES} deep")
    if isinstance(values, _NESTING):
        # Most items are plain numbers, which are passed over faster by type than one by one.
        kinds = set(map(type, values))
        if any(issubclass(kind, (np.ma.MaskedArray, *_NESTING)) for kind in kinds):
            for item in values:
                _refuse_masked(item, depth + 1)


def _from_rows(rows: list[list[Any]]) -> NDArray[np.uint8]:
    # NumPy does not say which row or cell is wrong, and step does.
    step(rows, 0)
    return np.asarray(rows, bool).view(np.uint8)


def writable(board: ArrayLike) -> NDArray[Any]:
    """The board as an array that the native half can borrow."""
    array = as_array(board)
    if array.flags.writeable and array.flags.forc:
        return array
    check_memory(array.nbytes)
    return np.array(array, order="C")


def counts(generations: ArrayLike, batch: Sequence[int]) -> NDArray[np.uint64]:
    """One count of generations for each board of a batch of this shape."""
    _refuse_masked(generations)
    array = np.asarray(generations if np.ndim(generations) else count(generations))
    if array.dtype.kind not in "iu" and array.size > 0:
        raise TypeError(f"generations must be integers, not {array.dtype}")
    if array.shape not in (tuple(batch), ()):
        raise ValueError(f"expected generations of shape {tuple(batch)}, one a board, found {array.shape}")
    if (array < 0).any():
        raise ValueError(f"expected 0 or more generations, found {array.min()}")
    return np.broadcast_to(array, batch).astype(np.uint64, order="C")
