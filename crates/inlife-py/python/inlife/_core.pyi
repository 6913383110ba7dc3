from collections.abc import Sequence
from os import PathLike
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import BoundingBox

__all__ = [
    "Classification",
    "Pattern",
    "Verdict",
    "WrongCell",
    "__version__",
    "builtin_patterns",
    "check_memory",
    "classify_batch",
    "count",
    "gpu_adapter",
    "load",
    "loads",
    "step",
]

__version__: str

def step(
    board: Any,
    generations: int | ArrayLike = 1,
    *,
    rule: str = "B3/S23",
    edges: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> None: ...
def load(
    path: str | PathLike[str],
    *,
    format: str | None = None,
    alive: str | None = None,
    max_memory: int | None = None,
) -> Pattern: ...
def loads(
    data: str | bytes,
    *,
    format: str | None = None,
    alive: str | None = None,
    max_memory: int | None = None,
) -> Pattern: ...
def check_memory(bytes: int) -> None: ...
def count(generations: Any) -> int: ...
def gpu_adapter() -> str: ...
def builtin_patterns() -> dict[str, str]: ...
def classify_batch(
    boards: ArrayLike, limit: int, rule: str, edges: str | None, threads: int | None
) -> list[Classification]: ...

@final
class Pattern:
    rule: str
    name: str | None
    author: str | None
    comments: Sequence[str]
    def __new__(cls, board: ArrayLike, *, rule: str = "B3/S23", edges: str | None = None) -> Pattern: ...
    @property
    def population(self) -> int: ...
    @property
    def generation(self) -> int: ...
    @property
    def bounding_box(self) -> BoundingBox | None: ...
    @property
    def edges(self) -> str: ...
    def advance(
        self,
        generations: int = 1,
        *,
        engine: str = "auto",
        threads: int | None = None,
        max_memory: int | None = None,
        device: str = "cpu",
    ) -> None: ...
    def reshape(self, *, edges: str | None = None, size: tuple[int, int] | None = None) -> None: ...
    def to_numpy(self) -> NDArray[np.uint8]: ...
    def save(
        self,
        path: str | PathLike[str],
        *,
        format: str | None = None,
        scale: int | str | None = None,
        generations: int | None = None,
        frame_step: int | None = None,
        fps: float | None = None,
    ) -> None: ...
    def dumps(self, format: str = "rle") -> str: ...
    def classify(self, limit: int = 10000) -> Classification: ...
    def check(self, after: Pattern, generations: int = 1) -> Verdict: ...
    def copy(self) -> Pattern: ...
    def __copy__(self) -> Pattern: ...
    def __deepcopy__(self, _memo: Any) -> Pattern: ...

@final
class Classification:
    def __new__(
        cls,
        kind: str,
        period: int | None,
        displacement: tuple[int, int] | None,
        settles_at: int | None,
        apgcode: str | None,
    ) -> Classification: ...
    @property
    def kind(self) -> str: ...
    @property
    def period(self) -> int | None: ...
    @property
    def displacement(self) -> tuple[int, int] | None: ...
    @property
    def settles_at(self) -> int | None: ...
    @property
    def apgcode(self) -> str | None: ...

@final
class Verdict:
    def __new__(
        cls, is_right: bool, report: str, wrong_cells: Sequence[WrongCell], mistakes: Sequence[str]
    ) -> Verdict: ...
    @property
    def wrong_cells(self) -> list[WrongCell]: ...
    @property
    def mistakes(self) -> list[str]: ...
    def __bool__(self) -> bool: ...

@final
class WrongCell:
    def __new__(
        cls, x: int, y: int, expected: bool, neighbours: int | None, cause: str | None
    ) -> WrongCell: ...
    @property
    def x(self) -> int: ...
    @property
    def y(self) -> int: ...
    @property
    def expected(self) -> bool: ...
    @property
    def neighbours(self) -> int | None: ...
    @property
    def cause(self) -> str | None: ...
