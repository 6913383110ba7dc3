"""Animations and contact sheets, as objects that a notebook shows."""

# Evaluated, `ArrayLike` would fill the screen in `help`.
from __future__ import annotations

import base64
import itertools
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, cast

from numpy.typing import ArrayLike

from ._arrays import as_array
from ._core import Pattern, draw_contact_sheet

# More tiles than this are too small to be of use, and would bloat the notebook.
_MOST_TILES = 10_000


@dataclass(frozen=True, repr=False)
class Image:
    """A GIF or a PNG, which a notebook shows. `Path(name).write_bytes(image.data)` saves it."""

    data: bytes
    """The bytes of the file."""
    format: Literal["gif", "png"]

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height, in pixels."""
        layout, offset = ("<HH", 6) if self.format == "gif" else (">II", 16)
        width, height = struct.unpack_from(layout, self.data, offset)
        return width, height

    def __repr__(self) -> str:
        width, height = self.size
        return f"<Image: a {self.format.upper()} of {width}x{height} pixels>"

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_html_(self) -> str | None:
        # Every notebook shows HTML, and only some show a GIF by its own type.
        if self.format != "gif":
            return None
        source = base64.b64encode(self.data).decode()
        return f'<img src="data:image/gif;base64,{source}" alt="An animation of cells">'


def animation(
    board: ArrayLike | Pattern,
    generations: int,
    *,
    rule: str | None = None,
    edges: str | None = None,
    **keywords: Any,
) -> Image:
    """Return the board's next `generations` as a GIF, which a notebook plays. The board is unchanged.

    `rule` and `edges` are as for `Pattern`, and the other keywords as for `Pattern.animation`.
    """
    if not isinstance(board, Pattern):
        board = Pattern(as_array(board), rule="B3/S23" if rule is None else rule, edges=edges)
    elif rule is not None or edges is not None:
        raise TypeError("a Pattern has its own rule and edges")
    return board.animation(generations, **keywords)


def contact_sheet(
    boards: ArrayLike | Iterable[ArrayLike | Pattern],
    *,
    columns: int | None = None,
    scale: int | str | None = None,
) -> Image:
    """Return a PNG of the boards side by side and numbered from 0, which a notebook shows.

    `boards` is a batch, or any boards and patterns, up to 10,000. A batch with two axes or more gets a
    column for each index of the last. `scale` is as for `Pattern.save`.
    """
    if hasattr(boards, "ndim"):
        array = as_array(cast(ArrayLike, boards))
        if array.ndim < 3:
            raise ValueError(f"expected a batch of boards, found an array of shape {array.shape}")
        if array.ndim > 3 and columns is None:
            columns = array.shape[-3]
        boards = (array[index] for index in itertools.product(*map(range, array.shape[:-2])))
    tiles = list(itertools.islice(cast(Iterable[Any], boards), _MOST_TILES + 1))
    if len(tiles) > _MOST_TILES:
        raise ValueError(f"a contact sheet shows at most {_MOST_TILES:,} boards: take a slice")
    patterns = [tile if isinstance(tile, Pattern) else Pattern(as_array(tile)) for tile in tiles]
    return Image(draw_contact_sheet(patterns, columns, scale), "png")
