"""Period-finding and the solution checker, for lists and arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import as_array
from ._core import Pattern, Verdict, classify_batch


def classify(
    board: ArrayLike,
    limit: int = 10_000,
    *,
    rule: str = "B3/S23",
    edges: str = "dead",
    threads: int | None = None,
) -> Any:
    """Return what a board does in the end, as a `Classification`, searching up to `limit` generations.

    For a batch, return a list with one answer a board, nested as the leading axes are.
    A `Pattern` has a method of the same name.
    """
    array = as_array(board)
    answers = classify_batch(array, limit, rule, edges, threads)
    return np.array(answers, object).reshape(array.shape[:-2]).tolist()


def check(
    before: ArrayLike, after: ArrayLike, generations: int = 1, *, rule: str = "B3/S23", edges: str = "dead"
) -> Verdict:
    """Say whether `after` is what `before` becomes; and if not, where, why, and by which classic mistake.

    A `Pattern` has a method of the same name.
    """
    start, end = (Pattern(board, rule=rule, edges=edges) for board in (before, after))
    return start.check(end, generations)
