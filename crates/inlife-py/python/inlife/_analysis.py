"""Period-finding and the solution checker, for lists and arrays."""

# Evaluated, `ArrayLike` would fill the screen in `help`.
from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import as_array, counts, evolve
from ._core import Pattern, classify_batch


def classify(
    board: ArrayLike,
    limit: int = 20_000,
    *,
    rule: str = "B3/S23",
    edges: str | None = None,
    threads: int | None = None,
) -> Any:
    """Return what a board does in the end, as a `Classification`, searching up to `limit` generations.

    `edges` may also be "infinite". For a batch, return a list with one answer a board, nested
    as the leading axes are. A `Pattern` has a method of the same name.
    """
    array = as_array(board)
    answers = classify_batch(array, limit, rule, edges, threads)
    return np.fromiter(answers, object, len(answers)).reshape(array.shape[:-2]).tolist()


def check(
    before: ArrayLike,
    after: ArrayLike,
    generations: int | ArrayLike = 1,
    *,
    rule: str = "B3/S23",
    edges: str | None = None,
) -> Any:
    """Say whether `after` is what `before` becomes; and if not, where, why, and by which classic mistake.

    The answer is a `Verdict`. For two batches it is a list with one a board, nested as the leading
    axes are, and `generations` may hold one count a board. A `Pattern` has a method of the same name.
    """
    starts, ends = as_array(before), as_array(after)
    batch = starts.shape[:-2]
    if ends.shape[:-2] != batch:
        raise ValueError(f"expected one board after for each before, found {starts.shape} and {ends.shape}")
    if batch:
        # A bad cell is named by its index in the whole batch.
        for boards in (starts, ends):
            evolve(boards, 0)
    # One count for all boards may be too large for an array of integers.
    each: Any = counts(generations, batch) if np.ndim(generations) else np.full(batch, generations, object)
    verdicts = np.empty(batch, object)
    for index in np.ndindex(batch):
        start, end = (Pattern(boards[index], rule=rule, edges=edges) for boards in (starts, ends))
        verdicts[index] = start.check(end, each[index])
    return verdicts.tolist()
