import doctest
import tomllib
from collections import deque
from fractions import Fraction
from pathlib import Path

import inlife
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from oracle import LOPSIDED, LOPSIDED_RULE, after, soup
from packaging.requirements import Requirement

DTYPES = ["?", "i1", "u1", "<i2", ">i2", "<u4", ">i4", "<i8", ">u8", "<f2", ">f2", "<f4", ">f4", "<f8", ">f8"]

LAYOUTS = {
    "contiguous": lambda a: a,
    "transposed": lambda a: a.swapaxes(-1, -2),
    "fortran": np.asfortranarray,
    "window": lambda a: a[..., 2:-1, 3:-2],
    "every other": lambda a: a[..., ::2, ::3],
    "upside down": lambda a: a[..., ::-1, :],
    "back to front": lambda a: a[..., ::-1],
    "turned": lambda a: np.rot90(a, axes=(-2, -1)),
    "one column": lambda a: a[..., 5:6],
    "one row": lambda a: a[..., 5:6, :],
    "first axis reversed": lambda a: a[::-1],
    "first axis innermost": lambda a: np.moveaxis(a, -1, 0),
}


def test_the_first_example_is_true():
    assert doctest.testmod(inlife) == (0, 4)


@pytest.mark.parametrize("kind", [int, bool, float, np.uint8, np.bool_, Fraction])
def test_a_list_keeps_its_rows_and_the_type_of_its_cells(kind):
    start = soup(9, 70)
    board = [[kind(cell) for cell in row] for row in start.tolist()]
    rows = list(board)
    assert inlife.step(board, 3, edges="torus") is None
    assert board == after(start, 3, "torus").tolist()
    assert all(new is old for new, old in zip(board, rows, strict=True))
    assert {type(cell) for row in board for cell in row} == {kind}


@pytest.mark.parametrize(
    "board", [[], [[]], [[], []], np.zeros((0, 4)), np.zeros((3, 0)), np.zeros((0, 3, 3))]
)
def test_empty_boards_are_fine(board):
    inlife.step(board)
    assert inlife.evolve(board, 5).size == 0


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(7, 5), (20, 131), (11, 25, 25), (2, 3, 9, 70)])
def test_every_dtype_steps(dtype, shape):
    for generations in (1, 4):
        board = soup(*shape, dtype=dtype)
        inlife.step(board, generations)
        assert_array_equal(board, after(soup(*shape), generations))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", [(21, 140), (10, 12, 30)])
@pytest.mark.parametrize(("edges", "generations"), [("dead", 1), ("torus", 1), ("torus", 4)])
def test_every_layout_changes_its_own_cells_and_no_others(layout, shape, edges, generations):
    base = soup(*shape, dtype=np.int16)
    view, wanted = LAYOUTS[layout](base), base.copy()
    answer = after(view, generations, edges, LOPSIDED)
    LAYOUTS[layout](wanted)[...] = answer
    inlife.step(view, generations, rule=LOPSIDED_RULE, edges=edges)
    assert_array_equal(view, answer)
    assert_array_equal(base, wanted)


def test_threads_share_out_any_layout():
    for layout in LAYOUTS.values():
        for shape in [(700, 900), (300, 40, 50)]:
            view = layout(soup(*shape, dtype=np.int64))
            wanted = after(view, 1, "torus")
            inlife.step(view, edges="torus", threads=3)
            assert_array_equal(view, wanted)


def test_unaligned_fields_and_mapped_files_step(tmp_path):
    records = np.zeros((9, 80), [("tag", "u1"), ("cell", "<i4")])
    records["tag"], records["cell"] = 7, soup(9, 80)
    inlife.step(records["cell"])
    assert_array_equal(records["cell"], after(soup(9, 80)))
    assert (records["tag"] == 7).all()

    np.save(tmp_path / "board.npy", soup(50, 60))
    inlife.step(np.load(tmp_path / "board.npy", mmap_mode="r+"), 2)
    assert_array_equal(np.load(tmp_path / "board.npy"), after(soup(50, 60), 2))


class Tensor:
    """Shares its memory through DLPack alone, as a PyTorch tensor does."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.mark.parametrize("share", [Tensor, memoryview])
def test_objects_that_share_their_memory_step(share):
    board = soup(8, 9)
    inlife.step(share(board))
    assert_array_equal(board, after(soup(8, 9)))


def test_whatever_step_takes_through_dlpack_can_be_read():
    board = soup(8, 9)
    assert_array_equal(inlife.evolve(Tensor(board)), after(board))
    assert_array_equal(inlife.evolve(Tensor(read_only())), after(read_only()))
    assert_array_equal(inlife.history(Tensor(board), 1), [board, after(board)])
    assert_array_equal(inlife.Pattern(Tensor(board)).to_numpy(), board)
    assert inlife.classify(Tensor(board)) == inlife.classify(board)
    assert inlife.check(Tensor(board), Tensor(after(board)))
    assert_array_equal(board, soup(8, 9))


def test_the_package_requires_a_numpy_that_can_write_through_dlpack():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    (numpy,) = (it for it in map(Requirement, project["dependencies"]) if it.name == "numpy")
    assert list(numpy.specifier.filter(["2.1.0", "2.2.4", "2.2.5"])) == ["2.2.5"]


class Copying:
    def __array__(self, dtype=None, copy=None):
        return soup(3, 3)


def read_only():
    board = soup(3, 3)
    board.flags.writeable = False
    return board


@pytest.mark.parametrize(
    "board",
    [
        read_only(),
        ((0, 1), (1, 1)),
        [(0, 1), (1, 1)],
        [[1] * 3] * 3,
        Copying(),
        np.broadcast_to(np.ones(3, int), (3, 3)),
        np.lib.stride_tricks.as_strided(np.ones(5, np.uint8), (3, 3), (1, 1)),
    ],
)
def test_what_cannot_change_in_place_is_sent_to_evolve(board):
    before = np.array(board)
    with pytest.raises((TypeError, ValueError), match="evolve"):
        inlife.step(board)
    assert_array_equal(inlife.evolve(board), after(before))
    assert_array_equal(np.array(board), before)


def test_a_tensor_that_may_not_be_written_is_refused():
    with pytest.raises((TypeError, ValueError), match="evolve"):
        inlife.step(Tensor(read_only()))


@pytest.mark.parametrize(
    ("dtype", "value"), [("u1", 255), ("i8", -1), (">i4", 1 << 24), ("f4", 0.5), ("f8", np.nan)]
)
@pytest.mark.parametrize("generations", [1, 50])
def test_a_bad_value_names_its_index_and_changes_nothing(dtype, value, generations):
    batch = soup(3, 400, 20, 30, dtype=dtype).swapaxes(-1, -2)
    batch[2, 399, 7, 11] = value
    before = batch.copy()
    with pytest.raises(ValueError, match=r"board \[2, 399\], row 7, column 11") as caught:
        inlife.step(batch, generations)
    assert caught.value.index == (2, 399, 7, 11)
    assert_array_equal(batch, before)


@pytest.mark.parametrize("function", [inlife.step, inlife.evolve])
@pytest.mark.parametrize(
    "value", [2, -1, 0.5, "1", None, [1], 10**400, np.complex64(1 + 1j), 1 + Fraction(1, 10**20)]
)
def test_a_bad_value_in_a_list_names_its_index_and_changes_nothing(function, value):
    board = [[1, 1, 1], [0, 1, value]]
    with pytest.raises(ValueError, match="row 1, column 2"):
        function(board)
    assert board == [[1, 1, 1], [0, 1, value]]


@pytest.mark.parametrize("function", [inlife.step, inlife.evolve])
def test_ragged_rows_are_named(function):
    with pytest.raises(ValueError, match="row 2"):
        function([[0, 1], [1, 1], [1]])


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"generations": -1}, ValueError, "0 or more"),
        ({"generations": None}, TypeError, "None"),
        ({"generations": 1e18}, TypeError, "not exact"),
        ({"generations": 1.5}, TypeError, "integer"),
        ({"generations": 2**64}, OverflowError, "Pattern"),
        ({"generations": [1, 2]}, ValueError, "one a board"),
        ({"generations": [1, 2, -3]}, ValueError, "0 or more"),
        ({"generations": [1.0, 2.5, 3.0]}, TypeError, "integers"),
        ({"rule": "B9/S23"}, ValueError, "9"),
        ({"rule": "B3/S23:T5,5"}, ValueError, "4x4"),
        ({"edges": "infinite"}, ValueError, "torus"),
        ({"threads": 0}, ValueError, "threads"),
        ({"device": "tpu"}, ValueError, "gpu"),
    ],
)
def test_bad_arguments_are_named(keywords, error, message):
    with pytest.raises(error, match=message):
        inlife.step(soup(3, 4, 4), **keywords)


@pytest.mark.parametrize("function", [inlife.step, inlife.evolve, inlife.classify])
def test_masked_cells_and_patterns_are_refused(function):
    board = np.ma.array(soup(4, 4), mask=np.eye(4))
    with pytest.raises(ValueError, match="masked"):
        function(board)
    assert_array_equal(board.data, soup(4, 4))
    with pytest.raises(TypeError, match="advance"):
        function(inlife.load("glider"))


class Variable:
    """Converts to a masked array, as a netCDF variable does."""

    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


@pytest.mark.parametrize("function", [inlife.evolve, inlife.classify, inlife.Pattern])
@pytest.mark.parametrize("wrap", [list, tuple, deque, Variable, lambda board: [list(row) for row in board]])
def test_a_mask_is_found_wherever_it_is_nested(function, wrap):
    with pytest.raises(ValueError, match="masked"):
        function(wrap(np.ma.array(soup(4, 4), mask=np.eye(4))))
    nothing_hidden = np.ma.array(soup(4, 4), mask=False)
    assert_array_equal(inlife.evolve(wrap(nothing_hidden)), after(soup(4, 4)))


def test_masked_boards_of_a_batch_and_masked_counts_are_refused():
    board = np.ma.array(soup(4, 4), mask=np.eye(4))
    for batch in ([soup(4, 4), board], [list(board)]):
        with pytest.raises(ValueError, match="masked"):
            inlife.evolve(batch)
    with pytest.raises(ValueError, match="masked"):
        inlife.step(soup(2, 4, 4), np.ma.array([1, 2], mask=[0, 1]))


def test_a_table_of_mixed_columns_evolves():
    class Table:
        def __array__(self, dtype=None, copy=None):
            return np.array([[True, 1], [1.0, 0]], object)

    assert inlife.evolve(Table()).tolist() == [[1, 1], [1, 1]]


def test_a_batch_of_lists_is_told_to_be_an_array():
    with pytest.raises(ValueError, match="must be an array"):
        inlife.step(soup(2, 3, 3).tolist())


def test_other_dtypes_and_shapes_are_refused():
    for dtype in (complex, object, "U1", "M8[s]", np.longdouble):
        with pytest.raises(TypeError, match="dtype"):
            inlife.step(np.zeros((3, 3), dtype))
    with pytest.raises(ValueError, match="rows and columns"):
        inlife.step(np.zeros(9))


def test_each_board_of_a_batch_runs_for_its_own_count():
    batch, counts = soup(5, 7, 25, 25), np.arange(35).reshape(7, 5).T % 6
    result = inlife.evolve(batch, counts, edges="torus")
    for index in np.ndindex(5, 7):
        assert_array_equal(result[index], after(batch[index], counts[index], "torus"))


def test_a_suffix_gives_any_topology():
    board = soup(6, 8)
    assert_array_equal(inlife.evolve(board, 3, rule="B3/S23:T8,6"), after(board, 3, "torus"))
    beside_its_mirror_image = np.vstack([board, board[:, ::-1]])
    assert_array_equal(
        inlife.evolve(board, 3, rule="B3/S23:K8*,6"), after(beside_its_mirror_image, 3, "torus")[:6]
    )


@pytest.mark.parametrize("edges", ["dead", "torus"])
@pytest.mark.parametrize(
    "function",
    [
        inlife.step,
        inlife.evolve,
        inlife.classify,
        inlife.Pattern,
        lambda board, **keywords: inlife.step(board.tolist(), **keywords),
        lambda board, **keywords: inlife.history(board, 2, **keywords),
        lambda board, **keywords: inlife.check(board, board, **keywords),
    ],
)
def test_a_suffix_together_with_edges_is_refused(function, edges):
    board = soup(8, 8)
    with pytest.raises(ValueError, match="suffix :T8,8 already gives the edges"):
        function(board, rule="B3/S23:T8,8", edges=edges)
    assert_array_equal(board, soup(8, 8))
    function(board, rule="B3/S23:T8,8", edges=None)


def test_a_soup_that_settles_can_be_sent_any_distance():
    assert_array_equal(inlife.evolve(soup(12, 12), 10**18), after(soup(12, 12), 1000))
    assert_array_equal(inlife.evolve(soup(12, 12), 1e3), after(soup(12, 12), 1000))


@pytest.mark.parametrize("shape", [(6, 7), (3, 6, 7)])
def test_history_holds_every_generation(shape):
    board = soup(*shape, dtype=np.float32)
    frames = inlife.history(board, 4e0, edges="torus")
    assert (frames.shape, frames.dtype) == ((5, *shape), np.float32)
    assert_array_equal(frames, [after(soup(*shape), n, "torus") for n in range(5)])
    assert_array_equal(board, soup(*shape))
