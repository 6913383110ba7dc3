"""Conway's Game of Life, advanced exactly, in place, and fast.

>>> import inlife
>>> board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]
>>> inlife.step(board)
>>> board
[[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]
"""

import importlib
from types import ModuleType
from typing import NamedTuple

from ._analysis import check, classify
from ._arrays import evolve, history, populations
from ._core import (
    Pattern,
    SearchResult,
    Verdict,
    WrongCell,
    __version__,
    builtin_patterns,
    gpu_adapter,
    load,
    loads,
    search,
    soup,
    step,
)
from ._pictures import Image, animation, contact_sheet
from ._testing import Report, test

__all__ = [
    "BoundingBox",
    "Classification",
    "Image",
    "Pattern",
    "Report",
    "SearchResult",
    "Verdict",
    "WrongCell",
    "__version__",
    "animation",
    "builtin_patterns",
    "check",
    "classify",
    "contact_sheet",
    "evolve",
    "gpu_adapter",
    "history",
    "load",
    "loads",
    "populations",
    "search",
    "soup",
    "step",
    "test",
]


class BoundingBox(NamedTuple):
    """A rectangle of cells. x grows to the right, and y downward."""

    x: int
    y: int
    width: int
    height: int


class Classification(NamedTuple):
    """What a pattern does in the end. A field that does not apply is None.

    `pandas.DataFrame` turns a list of these into columns.
    """

    kind: str
    """One of "dies", "still", "oscillator", "spaceship", "ash", "gun", "puffer" or "unknown"."""
    period: int | None
    """The generations from one repeat to the next."""
    displacement: tuple[int, int] | None
    """How far it moves in a period, to the right and down."""
    settles_at: int | None
    """The first generation of its final state."""
    apgcode: str | None
    """Catagolue's name for what it settles into."""


def __getattr__(name: str) -> ModuleType:
    # Dask is an extra, and slow to import, so inlife.dask waits until it is used.
    if name == "dask":
        return importlib.import_module("inlife.dask")
    raise AttributeError(f"module 'inlife' has no attribute {name!r}")
