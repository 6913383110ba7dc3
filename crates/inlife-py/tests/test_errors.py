"""Errors arrive as Python's own would, and lead to the fix."""

from pathlib import Path

import inlife
import pytest


def test_an_os_error_has_the_numbers_that_open_gives(tmp_path: Path) -> None:
    path = tmp_path / "missing" / "glider.rle"
    with pytest.raises(FileNotFoundError) as wanted:
        path.write_text("")
    with pytest.raises(FileNotFoundError) as found:
        inlife.load("glider").save(path)
    assert (found.value.errno, found.value.filename) == (wanted.value.errno, str(path))
    # Only Windows has this attribute, and 3 is its ERROR_PATH_NOT_FOUND.
    assert getattr(found.value, "winerror", 3) == 3


@pytest.mark.parametrize("function", [inlife.Pattern, inlife.evolve])
def test_text_in_place_of_a_board_points_to_loads(function) -> None:
    with pytest.raises(TypeError, match="loads"):
        function("bo$2bo$3o!")
