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
from ._arrays import evolve, history
from ._core import (
    Classification,
    Pattern,
    Verdict,
    WrongCell,
    __version__,
    builtin_patterns,
    gpu_adapter,
    load,
    loads,
    step,
)

__all__ = [
    "BoundingBox",
    "Classification",
    "Pattern",
    "Verdict",
    "WrongCell",
    "__version__",
    "builtin_patterns",
    "check",
    "classify",
    "evolve",
    "gpu_adapter",
    "history",
    "load",
    "loads",
    "step",
]


class BoundingBox(NamedTuple):
    """A rectangle of cells. x grows to the right, and y downward."""

    x: int
    y: int
    width: int
    height: int


def __getattr__(name: str) -> ModuleType:
    # Dask is an extra, and slow to import, so inlife.dask waits until it is used.
    if name == "dask":
        return importlib.import_module("inlife.dask")
    raise AttributeError(f"module 'inlife' has no attribute {name!r}")
