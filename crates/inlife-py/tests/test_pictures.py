"""Pictures in files and in notebooks. The Rust tests check their pixels."""

import base64
import itertools
import re

import inlife
import numpy as np
import pytest

BLINKER = [[0, 0, 0], [1, 1, 1], [0, 0, 0]]


def size(path):
    return inlife.Image(path.read_bytes(), path.suffix[1:]).size


@pytest.mark.parametrize(
    ("keywords", "pixels"),
    [({}, 112), ({"margin": 0}, 48), ({"margin": 1, "scale": 5, "grid": True}, 26)],
)
def test_a_png_reads_back_without_its_margin_and_grid(tmp_path, keywords, pixels):
    glider, path = inlife.load("glider"), tmp_path / "a.png"
    glider.save(path, **keywords)
    assert size(path) == (pixels, pixels)
    assert np.array_equal(inlife.load(path).to_numpy(), glider.to_numpy())


@pytest.mark.parametrize("name", ["a.png", "a.csv"])
def test_a_crop_is_the_frame_and_is_rotated_and_then_flipped(tmp_path, name):
    glider = inlife.load("glider").shift(2**70, -5)
    glider.save(tmp_path / name, crop=(2**70 - 1, -5, 6, 3), rotate=90, flip="y")
    expected = np.rot90(np.pad(glider.to_numpy(), [(0, 0), (1, 2)]), -1)[::-1]
    assert np.array_equal(inlife.load(tmp_path / name).to_numpy(), expected)


def test_an_animation_is_the_gif_that_save_writes(tmp_path):
    gun = inlife.load("gosper-gun")
    keywords = {"crop": gun.bounding_box, "rotate": 270, "scale": 4, "margin": 1, "frame_step": 2, "fps": 5}
    gun.save(tmp_path / "a.gif", generations=30, grid=True, **keywords)
    shown = gun.animation(30, **keywords)
    assert shown.data == (tmp_path / "a.gif").read_bytes()
    assert repr(shown) == "<Image: a GIF of 45x153 pixels>"
    source = re.fullmatch('<img src="data:image/gif;base64,([^"]*)" alt="[^"]*">', shown._repr_html_())
    assert base64.b64decode(source[1]) == shown.data
    assert shown._repr_png_() is None and gun.generation == 0


def test_a_board_is_animated_by_its_rule_and_edges():
    board = np.array(BLINKER)
    shown = inlife.animation(board, 2, rule="B2/S", edges="torus", grid=False)
    assert shown == inlife.Pattern(BLINKER, rule="B2/S", edges="torus").animation(2, grid=False)
    assert shown != inlife.animation(board, 2, grid=False)
    assert shown.size == (48, 48) and board.tolist() == BLINKER


def test_a_contact_sheet_takes_batches_lists_and_patterns():
    batch = np.random.default_rng(1).integers(0, 2, (2, 3, 4, 6))
    sheet = inlife.contact_sheet(batch, scale=4)
    assert sheet.size == (115, 92) and sheet._repr_png_() == sheet.data and sheet._repr_html_() is None
    flat = batch.reshape(6, 4, 6)
    for boards in [flat, flat.tolist(), map(inlife.Pattern, flat)]:
        assert inlife.contact_sheet(boards, columns=3, scale=4) == sheet
    assert inlife.contact_sheet(flat[::-1], columns=3, scale=4) != sheet


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda p, path: p.save(path / "a.rle", grid=True), "for png and gif"),
        (lambda p, path: p.save(path / "a.png", grid=True, scale=2), "4 or more"),
        (lambda p, path: p.save(path / "a.png", margin=-1), "0 or more"),
        (lambda p, path: p.save(path / "a.png", crop=(0, 0, 0, 3)), "no cells"),
        (lambda p, path: p.animation(1, rotate=45), "multiple of 90"),
        (lambda p, path: p.animation(1, flip="z"), "flip"),
        (lambda p, path: inlife.contact_sheet([]), "needs a pattern"),
        (lambda p, path: inlife.contact_sheet(np.array(BLINKER)), "a batch of boards"),
        (lambda p, path: inlife.contact_sheet(itertools.repeat(p)), "at most 10,000"),
    ],
)
def test_bad_arguments_are_refused(tmp_path, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(inlife.load("glider"), tmp_path)
    assert not list(tmp_path.iterdir())
