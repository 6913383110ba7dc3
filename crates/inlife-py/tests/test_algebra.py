"""Editing and measuring patterns. The library's own tests compare the algebra with sets of cells."""

import pickle

import inlife
import numpy as np
import pytest
from inlife import Pattern

GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]


def cells(pattern):
    return [tuple(cell) for cell in pattern.cells().tolist()]


@pytest.mark.parametrize(
    "given",
    [
        GLIDER,
        set(GLIDER),
        iter(GLIDER),
        np.array(GLIDER),
        np.array(GLIDER, np.uint8),
        np.array(GLIDER, order="F"),
        np.array([(cell, 1) for cell in GLIDER], [("xy", "i8", 2), ("age", "u1")])["xy"],
    ],
)
def test_cells_go_in_and_come_out_in_reading_order(given):
    pattern = Pattern.from_cells(given)
    assert cells(pattern) == GLIDER and pattern.cells().dtype == np.int64
    assert pattern == inlife.load("glider") and pattern.edges == "infinite"


def test_masked_coordinates_are_refused():
    with pytest.raises(ValueError, match="cell 1"):
        Pattern.from_cells(np.ma.array([[1, 2], [3, 4]], mask=[[0, 0], [1, 1]]))


def test_the_cells_to_set_may_depend_on_the_pattern():
    pattern = Pattern.from_cells(GLIDER)
    pattern.set_cells(((x, 2) for x in range(3) if not pattern[x, 0]), False)
    assert cells(pattern) == [(1, 0), (2, 1), (1, 2)]


def test_an_empty_pattern_is_false():
    for empty in (Pattern(), Pattern.from_cells([]), Pattern(rule="B36/S23:T8,8")):
        assert not empty and empty.cells().shape == (0, 2) and empty.components() == []
    assert Pattern.from_cells(GLIDER)
    with pytest.raises(ValueError, match="size"):
        Pattern(edges="torus")


def test_coordinates_of_any_size():
    far = Pattern.from_cells([(0, 0), (-(2**100), 2**63)])
    assert far.cells().dtype == object and cells(far) == [(0, 0), (-(2**100), 2**63)]
    assert far[-(2**100), 2**63] is True and far[2**100, 0] is False
    assert far.find(Pattern.from_cells([(1, 1)])).tolist() == [[-1, -1], [-(2**100) - 1, 2**63 - 1]]
    assert Pattern.from_cells(far.cells()) == far == pickle.loads(pickle.dumps(far))
    assert [cells(part) for part in far.components()] == [[cell] for cell in cells(far)]


@pytest.mark.parametrize("bad", [[(0, 0), (1,)], [(0, 0), (0.5, 1)], np.zeros((2, 3), int), [(0, 0), "ab"]])
def test_a_bad_cell_changes_nothing(bad):
    pattern = Pattern()
    with pytest.raises(ValueError, match=r"cell \d: expected two integers"):
        pattern.set_cells(bad)
    assert not pattern


def test_turning_and_moving():
    cell = Pattern.from_cells([(3, 1)])
    images = [
        cell.rotate(90),
        cell.rotate(-90),
        cell.rotate(540),
        cell.flip("x"),
        cell.flip("y"),
        cell.shift(-4, 2),
    ]
    assert [cells(it)[0] for it in images] == [(-1, 3), (1, -3), (-3, -1), (-3, 1), (3, -1), (-1, 3)]
    board = np.random.default_rng(0).integers(0, 2, (5, 70))
    assert (Pattern(board).rotate(90).to_numpy() == np.rot90(board, -1)).all()
    assert (Pattern(board).flip("x").to_numpy() == board[:, ::-1]).all()
    with pytest.raises(ValueError, match="multiple of 90"):
        cell.rotate(45)
    with pytest.raises(ValueError, match="x, y"):
        cell.flip("z")


def test_operators_are_those_of_sets():
    glider = Pattern.from_cells(GLIDER)
    other = glider.shift(1, 0)
    first, second = set(GLIDER), set(cells(other))
    for name in ("or", "and", "sub", "xor"):
        wanted = getattr(first, f"__{name}__")(second)
        assert set(cells(getattr(glider, f"__{name}__")(other))) == wanted
        edited = glider.copy()
        assert getattr(edited, f"__i{name}__")(other) is edited and set(cells(edited)) == wanted
    both = glider | other
    assert glider < both >= other and not glider <= other and glider != other and not glider < glider
    assert glider.after(4) == glider.shift(1, 1) and cells(glider) == GLIDER and glider != "glider"
    both ^= both
    assert not both
    with pytest.raises(ValueError, match="rules differ"):
        glider | Pattern(rule="HighLife")
    with pytest.raises(TypeError):
        hash(glider)


def test_slices_are_coordinates():
    pattern = Pattern.from_cells(GLIDER).shift(-1, -1)
    assert cells(pattern[-1:1, -1:]) == [(0, -1), (-1, 1), (0, 1)]
    assert cells(pattern[1, :]) == [(1, 0), (1, 1)] and pattern[:, :] == pattern and not pattern[5:2, :]
    pattern[:, 1:] = False
    pattern[10:12, 0:1] = True
    pattern[20:23, 5:7] = [[1, 0, 0], [0, 0, 1]]
    pattern[0:5, -1:1] = Pattern.from_cells([(4, 0)])
    del pattern[10, 0]
    assert cells(pattern) == [(4, 0), (11, 0), (20, 5), (22, 6)]
    before = pattern.copy()
    for index, value, message in [
        (np.s_[0:2, 0:2], pattern, "shift or crop"),
        (np.s_[0:2, 0:3], np.ones((2, 3)), "3 rows of 2"),
        (np.s_[0:4:2, :], 0, "no step"),
        (np.s_[0, 0], 2, "True or False"),
    ]:
        with pytest.raises(ValueError, match=message):
            pattern[index] = value
    with pytest.raises(TypeError, match=r"p\[x, y\]"):
        pattern[0]
    assert pattern == before


def test_a_board_is_edited_within_its_frame():
    board = Pattern(np.zeros((3, 4), bool), edges="torus")
    board[1:, :2] = 1
    board[3, 2] = np.True_
    assert board.to_numpy().tolist() == [[0, 1, 1, 1], [0, 1, 1, 1], [0, 0, 0, 1]]
    with pytest.raises(ValueError, match="outside the grid"):
        board[-1, 0] = True
    with pytest.raises(ValueError, match="reshape"):
        board | inlife.load("block")


def test_populations_count_the_history():
    boards = np.random.default_rng(1).integers(0, 2, (2, 3, 12, 20), np.uint8)
    for edges in ("dead", "torus"):
        wanted = inlife.history(boards, 30, edges=edges).sum(axis=(-1, -2))
        assert np.array_equal(inlife.populations(boards, 30, edges=edges), wanted)
        assert np.array_equal(inlife.populations(boards[1, 2].tolist(), 30, edges=edges), wanted[:, 1, 2])
        pattern = Pattern(boards[0, 1], edges=edges)
        assert np.array_equal(pattern.populations(30), wanted[:, 0, 1]) and pattern.generation == 0
    assert inlife.populations(boards[:0], 5).shape == (6, 0, 3)
    for call in (lambda: inlife.populations(boards, 10**15), lambda: pattern.populations(10**30)):
        with pytest.raises(MemoryError):
            call()


def test_a_batch_of_classifications_is_a_table():
    import pandas as pd

    boards = np.zeros((2, 5, 5), bool)
    boards[1, 2, 1:4] = True
    table = pd.DataFrame(inlife.classify(boards))
    assert list(table.columns) == ["kind", "period", "displacement", "settles_at", "apgcode"]
    assert table["kind"].tolist() == ["dies", "oscillator"] and table["apgcode"][1] == "xp2_7"
