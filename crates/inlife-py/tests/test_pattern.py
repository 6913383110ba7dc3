import copy
import pickle

import inlife
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from oracle import after, soup


def test_numbers_have_any_size():
    glider = inlife.loads("bo$2bo$3o!")
    glider.advance(2**66)
    assert (glider.population, glider.generation) == (5, 2**66)
    assert glider.bounding_box == (2**64, 2**64, 3, 3)
    assert glider.bounding_box.width == 3
    assert glider.to_numpy().tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


@pytest.mark.parametrize("engine", ["auto", "tiles", "hashlife"])
def test_acorn_settles_at_633_cells(engine):
    acorn = inlife.load("acorn")
    acorn.advance(5206, engine=engine)
    assert acorn.population == 633


def test_an_array_runs_bounded_or_free():
    board = soup(10, 12)
    torus, free = inlife.Pattern(board, edges="torus"), inlife.Pattern(board.tolist(), edges="infinite")
    torus.advance(9)
    free.advance(9)
    assert_array_equal(torus.to_numpy(), after(board, 9, "torus"))
    x, y, width, height = free.bounding_box
    wanted = after(np.pad(board, 9), 9)
    assert_array_equal(free.to_numpy(), wanted[y + 9 : y + 9 + height, x + 9 : x + 9 + width])
    assert free.population == wanted.sum()


@pytest.mark.parametrize(
    "extension", ["rle", "cells", "lif", "mc", "mc.gz", "json", "csv", "npy", "pbm", "png"]
)
def test_every_format_reads_back(tmp_path, extension):
    gun = inlife.load("gosper-gun")
    gun.save(tmp_path / f"gun.{extension}")
    assert_array_equal(inlife.load(tmp_path / f"gun.{extension}").to_numpy(), gun.to_numpy())


def test_numpy_reads_what_we_write(tmp_path):
    inlife.Pattern(soup(5, 70)).save(tmp_path / "board.npy")
    assert_array_equal(np.load(tmp_path / "board.npy"), soup(5, 70))


def test_pictures_are_pictures(tmp_path):
    glider = inlife.load("glider")
    glider.save(tmp_path / "run.gif", generations=8, scale=4)
    assert (tmp_path / "run.gif").read_bytes().startswith(b"GIF89a")
    assert glider.generation == 0
    assert glider._repr_png_().startswith(b"\x89PNG")


def state(pattern):
    notes = (pattern.name, pattern.author, pattern.comments)
    return (repr(pattern), pattern.edges, pattern.bounding_box, pattern.dumps("mc"), notes)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize(
    "make",
    [
        lambda: inlife.load("gosper-gun"),
        lambda: inlife.loads("x = 0, y = 0\n!"),
        lambda: inlife.loads("#CXRLE Pos=-3,1 Gen=7\nx = 3, y = 1, rule = B36/S23:K8*,6\n3o!"),
        lambda: inlife.loads("x = 3, y = 3, rule = B3/S23:T0,9\nbo$2bo$3o!"),
        lambda: inlife.loads("x = 3, y = 3, rule = B013/S23\nbo$2bo$3o!"),
        lambda: inlife.Pattern(soup(9, 7), edges="torus", rule="B03/S23"),
        lambda: inlife.Pattern(soup(9, 7)),
    ],
)
def test_a_copy_is_the_same_and_runs_the_same_by_itself(make, duplicate):
    pattern = make()
    pattern.advance(33)
    pattern.name, pattern.comments = "two\nlines", ["é", ""]
    twin = duplicate(pattern)
    assert state(twin) == state(pattern)
    twin.advance(5)
    assert pattern.generation + 5 == twin.generation
    pattern.advance(5)
    assert state(twin) == state(pattern)


def test_a_pattern_can_be_bounded_but_not_cut():
    glider = inlife.load("glider")
    with pytest.raises(ValueError, match="2x2"):
        glider.reshape(size=(2, 2))
    glider.reshape(edges="torus", size=(8, 6))
    assert (glider.edges, glider.to_numpy().shape) == ("torus", (6, 8))
    glider.rule = "HighLife"
    assert glider.rule == "B36/S23"


def test_errors_are_the_usual_ones(tmp_path):
    with pytest.raises(FileNotFoundError, match="glider"):
        inlife.load("gilder")
    with pytest.raises(FileNotFoundError):
        inlife.load("glider").save(tmp_path / "nowhere" / "glider.rle")
    (tmp_path / "bad.rle").write_text("x = 3, y = 1\n2o?!")
    with pytest.raises(ValueError, match=r"bad\.rle:2:3"):
        inlife.load(tmp_path / "bad.rle")
    gun = inlife.load("gosper-gun")
    gun.advance(10**12)
    with pytest.raises(MemoryError):
        gun.to_numpy()


def test_every_builtin_loads():
    assert len(inlife.builtin_patterns()) >= 20
    assert all(inlife.load(name).population > 0 for name in inlife.builtin_patterns())


def test_a_glider_is_a_spaceship():
    found = inlife.loads("bo$2bo$3o!").classify()
    assert found == inlife.Classification("spaceship", 4, (1, 1), 0, "xq4_153")
    assert {pickle.loads(pickle.dumps(found))} == {found}
    assert inlife.load("acorn").classify(limit=1e2).kind == "unknown"


def test_a_batch_gets_one_answer_a_board():
    batch = np.zeros((2, 2, 6, 6), bool)
    batch[0, 1, 2:4, 2:4] = batch[1, 0, 2, 1:4] = batch[1, 1, 3, 3] = True
    found = inlife.classify(batch)
    assert [[(it.kind, it.settles_at) for it in row] for row in found] == [
        [("dies", 0), ("still", 0)],
        [("oscillator", 0), ("dies", 1)],
    ]
    assert inlife.classify(batch[1, 0].tolist()) == found[1][0]


def test_the_checker_names_the_cell_and_the_mistake():
    board = soup(6, 7)
    assert inlife.check(board, after(board))
    verdict = inlife.check(board, after(board, edges="torus"))
    assert not verdict
    assert any("wrap" in mistake for mistake in verdict.mistakes)
    wrong = np.argwhere(after(board) != after(board, edges="torus")).tolist()
    assert [[cell.y, cell.x] for cell in verdict.wrong_cells] == wrong
