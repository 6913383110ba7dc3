"""Stepping lists and NumPy arrays from Python, beside numba, JAX, OpenCV and NumPy.

Needs the package inlife, numba, jax and opencv-python-headless.
"""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import inlife
import jax
import jax.numpy as jnp
import numba
import numpy as np

Array = np.ndarray[Any, Any]


def numba_board(board: Array, spare: Array, generations: int) -> Array:
    """A border of dead cells spares the row loop any branch."""
    height, width = board.shape
    for _ in range(generations):
        for y in numba.prange(1, height - 1):
            above, row, below, out = board[y - 1], board[y], board[y + 1], spare[y]
            for x in range(width - 2):
                sides = above[x] + above[x + 2] + row[x] + row[x + 2] + below[x] + below[x + 2]
                count = np.uint8(sides + above[x + 1] + below[x + 1])
                out[x + 1] = np.uint8(count | row[x + 1]) == np.uint8(3)
        board, spare = spare, board
    return board


def numba_tori(batch: Array, spares: Array, generations: int) -> Array:
    """Each board's border is filled from its far side, and then all its rows are stepped as one."""
    boards, height, width = batch.shape
    for index in numba.prange(boards):
        board, spare = batch[index], spares[index]
        for _ in range(generations):
            for y in range(1, height - 1):
                board[y, 0], board[y, width - 1] = board[y, width - 2], board[y, 1]
            for x in range(width):
                board[0, x], board[height - 1, x] = board[height - 2, x], board[1, x]
            above, out = board.reshape(-1), spare.reshape(-1)[width:]
            row, below = above[width:], above[2 * width :]
            for x in range(len(below) - 2):
                sides = above[x] + above[x + 2] + row[x] + row[x + 2] + below[x] + below[x + 2]
                count = np.uint8(sides + above[x + 1] + below[x + 1])
                out[x + 1] = np.uint8(count | row[x + 1]) == np.uint8(3)
            board, spare = spare, board
    return spares if generations % 2 else batch


NUMBA = {
    (ndim, threads): numba.njit(parallel=threads > 1)(function)
    for ndim, function in ((2, numba_board), (3, numba_tori))
    for threads in (1, 2)
}


def slices(board: Any, library: Any) -> Any:
    """One generation: a single board has dead edges, and a batch is of tori."""
    padded = library.pad(
        board, [(0, 0)] * (board.ndim - 2) + [(1, 1)] * 2, "wrap" if board.ndim > 2 else "constant"
    )
    rows = padded[..., :-2, :] + padded[..., 1:-1, :] + padded[..., 2:, :]
    return (((rows[..., :-2] + rows[..., 1:-1] + rows[..., 2:] - board) | board) == 3).astype(np.uint8)


@partial(jax.jit, static_argnums=1)
def with_jax(board: Any, generations: int) -> Any:
    return jax.lax.fori_loop(0, generations, lambda _, board: slices(board, jnp), board)


def with_opencv(board: Array) -> Array:
    square = cv2.boxFilter(board, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    return (((square - board) | board) == 3).view(np.uint8)


def seconds(
    run: Callable[[], Any], reset: Callable[[], Any], answer: Callable[[Any], Any], wanted: Any
) -> float:
    """The best time of one call. A call that takes microseconds is timed in a burst."""
    reset()
    assert np.array_equal(answer(run()), wanted)
    best, deadline, calls = float("inf"), time.perf_counter() + 0.3, 1
    while time.perf_counter() < deadline or best == float("inf"):
        reset()
        start = time.perf_counter()
        for _ in range(calls):
            run()
        best = min(best, (time.perf_counter() - start) / calls)
        calls = 20 if best < 2e-4 else 1
    return best


def compare(shape: tuple[int, ...], generations: int) -> None:
    start = np.random.default_rng(42).integers(0, 2, shape, np.uint8)
    edges, on_jax = "torus" if len(shape) > 2 else "dead", jnp.asarray(start)
    wanted = np.asarray(with_jax(on_jax, generations))

    def time_ours(dtype: type, threads: int) -> float:
        board = start.astype(dtype)
        # A small board never uses threads, and is called as numba is: without keywords.
        keywords = {"edges": edges, "threads": threads} if board.size > 500_000 else {}
        step = partial(inlife.step, board, generations, **keywords)
        return seconds(step, partial(np.copyto, board, start, "unsafe"), lambda _: board, wanted)

    def time_numba(cells: Array, threads: int) -> float:
        board = np.pad(cells, [(0, 0)] * (len(shape) - 2) + [(1, 1)] * 2)
        step = partial(NUMBA[len(shape), threads], board, board.copy(), generations)
        reset, inside = partial(np.copyto, board[..., 1:-1, 1:-1], cells), lambda it: it[..., 1:-1, 1:-1]
        return seconds(step, reset, inside, np.asarray(with_jax(cells, generations)))

    time_of = partial(seconds, reset=lambda: None, answer=np.asarray, wanted=wanted)
    # numba's speed swings with the length of a row, border included. So all but a tiny board are also tried
    # two cells smaller each way, and numba gets the better time.
    sizes = [start, start[1:-1, 1:-1]] if len(shape) == 2 and shape[-1] >= 100 else [start]
    peers = {f"numba, {n}": min(time_numba(cells, n) for cells in sizes) for n in (1, 2)}
    peers["JAX"] = time_of(lambda: with_jax(on_jax, generations).block_until_ready())
    if generations == 1:
        peers["NumPy"] = time_of(lambda: slices(start, np))
        if len(shape) == 2:
            peers["OpenCV"] = time_of(lambda: with_opencv(start))
    cells = ["×".join(map(str, shape)), str(generations)]
    for threads in (1, 2):
        times = [time_ours(dtype, threads) for dtype in (np.uint8, bool)]
        cells += [f"{time * 1e6:,.2f} ({peers[f'numba, {threads}'] / time:.1f}×)" for time in times]
    best = min(peers, key=peers.__getitem__)
    cells += [f"{min(peers.values()) / times[0]:.1f}× {best}"]
    cells += [f"{peers[name] * 1e6:,.2f}" if name in peers else "" for name in PEERS]
    print(f"| {' | '.join(cells)} |", flush=True)


def layouts() -> None:
    """Other dtypes and orders in memory, on one thread, beside NumPy on the very same array."""
    print("\n| array | ours (µs) | NumPy | ratio |\n|---|---|---|---|")
    random = partial(np.random.default_rng(42).integers, 0, 2, dtype=np.uint8)
    arrays = {f"{dtype} 1000²": random((1000, 1000)).astype(dtype) for dtype in DTYPES}
    arrays["Fortran 1000²"] = np.asfortranarray(random((1000, 1000)))
    for shape in [(10_000, 32, 32), (500, 100, 100), (20, 700, 700), (3, 1000, 1000), (40, 10, 10)]:
        name = "×".join(map(str, shape))
        arrays[f"Fortran {name}"] = np.asfortranarray(random(shape))
        arrays[f"channel-last {name}"] = np.moveaxis(random((*shape[1:], shape[0])), -1, 0)
    for dtype in ("int32", "float32"):
        channels_last = np.moveaxis(random((100, 100, 64)).astype(dtype), -1, 0)
        arrays[f"channel-last {dtype} 64×100×100"] = channels_last
    for name, start in arrays.items():
        board, wanted = start.copy("K"), sum_in_place(start.copy("K"))
        reset = partial(np.copyto, board, start)
        ours = seconds(partial(inlife.step, board, threads=1), reset, lambda _, it=board: it, wanted)
        plain = seconds(partial(sum_in_place, board), reset, np.asarray, wanted)
        print(f"| {name} | {ours * 1e6:,.1f} | {plain * 1e6:,.1f} | {plain / ours:.1f}× |", flush=True)


def sum_in_place(board: Array) -> Array:
    """One generation with dead edges, in temporaries that lie in memory as the board does."""
    rows = board.copy("K")
    rows[..., 1:, :] += board[..., :-1, :]
    rows[..., :-1, :] += board[..., 1:, :]
    square = rows.copy("K")
    square[..., 1:] += rows[..., :-1]
    square[..., :-1] += rows[..., 1:]
    board[...] = (square == 3) | (square - board == 3)
    return board


def two_bit_loop(board: list[list[int]]) -> None:
    height, width = len(board), len(board[0])
    for y in range(height):
        for x in range(width):
            square = 0
            for row in board[max(y - 1, 0) : y + 2]:
                for cell in row[max(x - 1, 0) : x + 2]:
                    square += cell & 1
            if square == 3 or square - board[y][x] == 3:
                board[y][x] |= 2
    for row in board:
        for x in range(width):
            row[x] >>= 1


def lists() -> None:
    start = np.random.default_rng(42).integers(0, 2, (25, 25), np.uint8)
    board, wanted = start.tolist(), slices(start, np)

    def reset() -> None:
        board[:] = start.tolist()

    ours = seconds(partial(inlife.step, board), reset, lambda _: board, wanted)
    plain = seconds(partial(two_bit_loop, board), reset, lambda _: board, wanted)
    print(f"\nA 25×25 list of lists: {ours * 1e6:.1f} µs, {plain / ours:.0f}× the two-bit loop in Python.")


def memory() -> None:
    """Run in a process of its own, whose peak is not yet higher than the array."""
    board = np.ones((32768, 32768), np.uint8)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    inlife.step(board)
    extra = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    assert np.count_nonzero(board) == 4
    print(f"Extra memory for one generation on a 1 GiB array: {extra / 1024:.1f} MiB.")


DTYPES = ["int16", "int32", "int64", "float32", "float64"]
SIDES = [25, 100, 128, 300, 700, 1000, 1024, 8192]
PEERS = ["numba, 1", "numba, 2", "JAX", "OpenCV", "NumPy"]


def main() -> None:
    if sys.argv[1:] == ["memory"]:
        return memory()
    if sys.argv[1:] == ["layouts"]:
        return layouts()
    subprocess.run([sys.executable, __file__, "memory"], check=True)
    print("\nMicroseconds, and the ratio to numba on as many threads. Batches are tori.\n")
    ours = [f"{dtype}, {threads}" for threads in (1, 2) for dtype in ("uint8", "bool")]
    columns = ["shape", "generations", *ours, "uint8 against the best peer", *PEERS]
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for generations in (1, 100):
        sides = SIDES if generations == 1 else [25, 1024, 8192]
        for shape in [*zip(sides, sides, strict=True), (10_000, 32, 32), (50_000, 25, 25)]:
            compare(shape, generations)
    layouts()
    lists()


if __name__ == "__main__":
    main()
