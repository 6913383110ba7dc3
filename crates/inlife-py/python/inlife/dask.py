"""Boards, batches and soup searches that are too big for one machine, on Dask.

It needs the extra `inlife[dask]`.

Nothing moves faster than a cell a generation. So a chunk with a halo `n` cells deep can run for `n`
generations alone, and its middle is still right. A run is a few such rounds.
"""

# Evaluated, `ArrayLike` would fill the screen in `help`.
from __future__ import annotations

import math
from typing import Any

import dask.array as da
import numpy as np
from dask.delayed import Delayed, delayed
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _core

__all__ = ["evolve", "search"]

# A longer run gets deeper halos, and then larger chunks, to stay within this many rounds.
_ROUNDS = 32
# Chunks are not merged beyond this many cells, about half a gigabyte with their halos.
_MOST_CHUNK_CELLS = 2**27
# Past this, building the graph would take longer than anyone would wait.
_MOST_ROUNDS = 2_000

# A search is cut into at least this many tasks, of at most this many soups: some seconds of work.
_FEWEST_TASKS = 64
_SOUPS_A_TASK = 100_000
# Tasks are longer if there would be more than this, and no shorter than is worth sending.
_MOST_TASKS = 10_000
_FEWEST_SOUPS = 1_000
# So many results are added in one task.
_RESULTS_A_SUM = 16


def evolve(
    board: da.Array,
    generations: int | ArrayLike = 1,
    *,
    rule: str = "B3/S23",
    edges: str | None = None,
    threads: int | None = 1,
    device: str = "cpu",
) -> da.Array:
    """Return a lazy array of the board after `generations`, with the same dtype and chunks.

    The arguments are those of `inlife.evolve`. `threads` is for each task, since Dask runs several.
    """
    board = da.asarray(board)
    if any(math.isnan(length) for length in board.shape):
        raise ValueError("the chunks have unknown sizes: call compute_chunk_sizes() first")
    if ":" in rule:
        raise ValueError("on Dask a rule takes no suffix: pass edges='dead' or edges='torus'")
    keywords: dict[str, Any] = {"rule": rule, "edges": edges, "threads": threads}
    # Wrong arguments fail here, and not on a worker.
    _arrays.evolve(np.zeros((1,) * board.ndim, board.dtype), **keywords)
    counts = _arrays.counts(generations, board.shape[:-2])
    if board.size == 0:
        return board

    longest = int(counts.max())
    cells = board.map_blocks(_checked_cells, dtype=bool, meta=np.empty((0,) * board.ndim, bool))
    chunks, depth = _plan(board.chunks, longest)
    if math.ceil(longest / depth) > _MOST_ROUNDS:
        most = depth * _MOST_ROUNDS
        raise ValueError(f"this board can go {most} generations in one graph: persist() and evolve again")
    cells = cells.rechunk(chunks)
    halo = {axis: depth for axis in (board.ndim - 2, board.ndim - 1) if len(chunks[axis]) > 1}
    boundary = "periodic" if edges and edges.lower() == "torus" else "none"
    for done in range(0, longest, depth):
        left = np.minimum(np.maximum(counts, done) - done, depth)[..., None, None]
        padded = da.overlap.overlap(cells, halo, boundary, allow_rechunk=False) if halo else cells
        padded = da.map_blocks(
            _evolve_block,
            padded,
            int(left.max()) if left.min() == left.max() else da.from_array(left, (*chunks[:-2], 1, 1)),
            device=device,
            chunks=padded.chunks,
            meta=cells._meta,
            **keywords,
        )
        cells = da.overlap.trim_internal(padded, halo, boundary) if halo else padded
    result: da.Array = cells.rechunk(board.chunks).astype(board.dtype)
    return result


def search(
    soups: int,
    seed: str | None = None,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    *,
    first: int = 0,
    threads: int | None = 1,
    max_memory: int | None = None,
    soups_per_task: int | None = None,
) -> Delayed:
    """Return a lazy `SearchResult`, equal to that of `inlife.search`. Call `compute()` on it.

    `threads` and `max_memory` are for each task, since Dask runs several.
    """
    soups, first = _core.count(soups), _core.count(first)
    # Wrong arguments fail here, and all the tasks get one seed.
    keywords: dict[str, Any] = {
        "symmetry": symmetry,
        "rule": rule,
        "threads": threads,
        "max_memory": max_memory,
    }
    seed = _core.search(0, seed, first=first + soups, **keywords).seed
    usual = max(min(-(-soups // _FEWEST_TASKS), _SOUPS_A_TASK), -(-soups // _MOST_TASKS), _FEWEST_SOUPS)
    length = usual if soups_per_task is None else _core.count(soups_per_task)
    if length == 0:
        raise ValueError("soups_per_task must be 1 or more")
    task = delayed(_core.search, pure=True)
    parts: list[Delayed] = [
        task(min(length, first + soups - start), seed, first=start, **keywords)
        for start in range(first, first + max(soups, 1), length)
    ]
    while len(parts) > 1:
        groups = (parts[at : at + _RESULTS_A_SUM] for at in range(0, len(parts), _RESULTS_A_SUM))
        parts = [delayed(sum, pure=True)(group) for group in groups]
    return parts[0]


def _plan(chunks: tuple[tuple[int, ...], ...], generations: int) -> tuple[tuple[tuple[int, ...], ...], int]:
    """The chunks to run in, and the generations in a round."""
    sides = chunks[-2:]
    boards_together = math.prod(max(axis) for axis in chunks[:-2])
    largest_side = math.isqrt(_MOST_CHUNK_CELLS // boards_together)
    usual_side = min((max(axis) for axis in sides if len(axis) > 1), default=0)
    # A halo of a sixteenth of a side adds about a quarter to the work. Small chunks can afford more.
    cheap = max(usual_side // 16, min(usual_side // 4, 64))
    depth = max(cheap, min(-(-generations // _ROUNDS), max(largest_side, usual_side) // 2))
    depth = max(1, min(depth, generations))
    merged = [da.overlap.ensure_minimum_chunksize(min(2 * depth, sum(axis)), axis) for axis in sides]
    whole = all(len(axis) == 1 for axis in merged)
    return (*chunks[:-2], *merged), max(generations, 1) if whole else depth


def _checked_cells(block: NDArray[Any], block_info: Any = None) -> NDArray[np.bool_]:
    try:
        return _arrays.evolve(block, 0, threads=1).astype(bool, copy=False)
    except ValueError as error:
        if hasattr(error, "index"):
            corner = [start for start, _ in block_info[0]["array-location"]]
            error.index = tuple(map(sum, zip(corner, error.index, strict=True)))
            error.args = (f"index {error.index}: expected 0 or 1",)
        raise


def _evolve_block(block: NDArray[Any], generations: int | NDArray[Any], **keywords: Any) -> NDArray[Any]:
    # Dask may run a task again, or hand its input to another, so the block itself must not change.
    return _arrays.evolve(
        block, generations if isinstance(generations, int) else generations[..., 0, 0], **keywords
    )
