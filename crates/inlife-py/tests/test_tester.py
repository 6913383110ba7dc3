"""`inlife.test`, on solutions as learners write them."""

import functools
import inspect
import pickle
import pydoc
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import inlife
import inlife.dask
import numpy as np
import pytest
from test_citizen import interrupted

TWO_BITS = """
def solve(board):
    m, n = len(board), len(board[0])
    for i in range(m):
        for j in range(n):
            live = 0
            for di in range(-1, 2):
                for dj in range(-1, 2):
                    if di == 0 and dj == 0:
                        continue
                    r, c = i + di, j + dj
                    if 0 <= r < m and 0 <= c < n:
                        live += board[r][c] & 1
            if live == 3 or live == 2 and board[i][j] == 1:
                board[i][j] |= 2
    for y in range(m):
        for x in range(n):
            board[y][x] >>= 1
"""

MARKERS = """
def solve(board):
    m, n = len(board), len(board[0])
    steps = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]
    for i in range(m):
        for j in range(n):
            around = [board[i + a][j + b] for a, b in steps if 0 <= i + a < m and 0 <= j + b < n]
            live = sum(abs(cell) == 1 for cell in around)
            if board[i][j] == 1 and (live < 2 or live > 3):
                board[i][j] = -1
            if board[i][j] == 0 and live == 3:
                board[i][j] = 2
    for row in board:
        row[:] = [int(cell > 0) for cell in row]
"""

NEW_BOARD = """
def solve(board):
    m, n = len(board), len(board[0])
    new = [[0] * n for _ in range(m)]
    for i in range(m):
        for j in range(n):
            rows = board[max(i - 1, 0):i + 2]
            live = sum(sum(row[max(j - 1, 0):j + 2]) for row in rows) - board[i][j]
            new[i][j] = int(live == 3 or live == 2 and board[i][j] == 1)
    board[:] = new
"""


def written(source, *edits):
    """The function in `source`, after each pair of `edits` replaces some text."""
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    names = {"np": np}
    exec(source, names)
    return names["solve"]


right = written(TWO_BITS)


class Solution:
    def gameOfLife(self, board):
        right(board)


@pytest.mark.parametrize(
    "function",
    [
        Solution().gameOfLife,
        lambda board: right(board),
        functools.partial(inlife.step, generations=1),
        written(MARKERS),
        written(NEW_BOARD),
        written(NEW_BOARD, "int(live", "bool(live"),
        written(NEW_BOARD, "= new", "= np.array(new, float)"),
        written(NEW_BOARD, "= new", "= new; return new"),
        written(NEW_BOARD, "= new", "= map(bytearray, new)"),
        written(NEW_BOARD, "= new", "= new; import sys; sys.stdout.buffer.write(b'')"),
    ],
)
def test_a_right_solution_passes(function):
    report = inlife.test(function)
    assert (bool(report), report.passed, report.board, report.mistakes) == (True, True, None, [])


@pytest.mark.parametrize(
    ("source", "edits", "words"),
    [
        (TWO_BITS, ["board[y][x] >>= 1", "pass"], ["final shift"]),
        (TWO_BITS, ["|= 2", "|= 1"], ["every cell comes out dead"]),
        (MARKERS, ["sum(abs(cell) == 1 for cell in around)", "len(around) + 1"], []),
        (TWO_BITS, [" & 1", ""], ["without masking"]),
        (TWO_BITS, [" & 1", " == 1"], ["without masking"]),
        (TWO_BITS, ["r, c = i", "live = 0; r, c = i"], ["reset inside"]),
        (TWO_BITS, ["live = 0", "pass", "m, n =", "live = 0; m, n ="], ["not reset"]),
        (TWO_BITS, ["0 <= r", "0 < r"], ["top row are not counted"]),
        (TWO_BITS, ["0 <= c", "0 < c"], ["left column are not counted"]),
        (TWO_BITS, ["r < m", "r < m - 1"], ["bottom row are not counted"]),
        (TWO_BITS, ["c < n", "c < n - 1"], ["right column are not counted"]),
        (TWO_BITS, ["0 <= ", "0 < "], ["top row and left column"]),
        (TWO_BITS, ["c < n", "c <= n"], ["bound off by one or left out"]),
        (TWO_BITS, ["i in range(m)", "i in range(1, m)"], ["top row are not updated"]),
        (TWO_BITS, ["x in range(n)", "x in range(n - 1)"], ["right column are not updated"]),
        (TWO_BITS, ["range(-1, 2)", "range(-1, 1)"], ["below and to the right"]),
        (TWO_BITS, ["0 <= ", ""], ["wrapped"]),
        (TWO_BITS, ["0 <= c", "c"], ["wrapped"]),
        (TWO_BITS, ["i + di, j + dj", "(i + di) % m, (j + dj) % n"], ["wrapped"]),
        (TWO_BITS, ["i + di, j + dj", "min(max(i + di, 0), m - 1), min(max(j + dj, 0), n - 1)"], ["clamped"]),
        (TWO_BITS, ["di == 0 and dj == 0", "False"], ["its own neighbour"]),
        (TWO_BITS, ["di == 0 and dj == 0", "di == 0 or dj == 0"], ["four diagonal"]),
        (TWO_BITS, ["di == 0 and dj == 0", "abs(di) == abs(dj)"], ["only four"]),
        (TWO_BITS, ["di == 0 and dj == 0", "di == dj"], ["neighbours missed: the upper left"]),
        (TWO_BITS, ["m, n =", "n, m ="], ["swapped"]),
        (TWO_BITS, ["len(board[0])", "len(board)"], ["swapped"]),
        (TWO_BITS, ["r < m and 0 <= c < n", "r < n and 0 <= c < m"], ["swapped"]),
        (TWO_BITS, ["board[r][c]", "board[c][r]"], ["swapped"]),
        (TWO_BITS, [" & 1", "", "board[y][x] >>= 1", "pass"], ["without masking", "final shift"]),
        (MARKERS, [", (1, 1)]", "]"], ["a neighbour missed: the lower right (row +1, column +1)"]),
        (MARKERS, ["(1, -1)", "(1, 1)"], ["lower left (row +1, column -1) is left out, and the lower right"]),
        (MARKERS, ["(0, 1),", "(0, 1), (0, 1),"], ["counted twice: the right (row 0, column +1)"]),
        (MARKERS, ["int(cell > 0)", "cell"], ["markers left"]),
        (MARKERS, ["int(cell > 0)", "min(cell, 1)"], ["markers left"]),
        (MARKERS, ["abs(cell)", "cell"], ["markers misread"]),
        (MARKERS, ["live > 3", "live > 4"], ["wrong rule, B3/S234"]),
        (MARKERS, ["live == 3", "live >= 3"], ["wrong rule, B345678/S23"]),
        (MARKERS, ["live > 3", "3 < live < 8"], ["wrong rule, B3/S238"]),
        (NEW_BOARD, ["[[0] * n for _ in range(m)]", "board[:]"], ["overwritten"]),
        (NEW_BOARD, ["[[0] * n for _ in range(m)]", "[[0] * n] * m"], ["shared by all rows"]),
        (NEW_BOARD, ["max(i - 1, 0)", "i - 1", "max(j - 1, 0)", "j - 1"], ["slice"]),
        (NEW_BOARD, ["max(j - 1, 0)", "max(j - 1, 1)"], ["left column are not counted"]),
        (NEW_BOARD, [":i + 2", ":min(i + 2, m - 1)"], ["bottom row are not counted"]),
        (NEW_BOARD, ["= new", "= map(list, zip(*new))"], ["swapped"]),
        (NEW_BOARD, ["board[:] = new", "board = new"], ["unchanged"]),
        (NEW_BOARD, ["board[:] = new", "return new"], ["new board returned"]),
        (NEW_BOARD, ["board[:] = new", "return new", " - board[i][j]", ""], ["returned", "own neighbour"]),
        # These are none of the common mistakes, though each looks like one on some boards.
        (TWO_BITS, ["live == 3 or", "live == 3 and (i, j) != (2, 2) or"], []),
        (TWO_BITS, ["live = 0", "live = int(n > 20)"], []),
        (TWO_BITS, ["    for i in", "    if m == 1: return\n    for i in"], []),
    ],
)
def test_a_wrong_solution_is_told_its_own_mistakes_and_no_others(source, edits, words):
    function = written(source, *edits)
    report = inlife.test(function)
    assert not report and len(report.mistakes) == len(words), report
    assert all(word in mistake for word, mistake in zip(words, report.mistakes, strict=True)), report
    board = [row.copy() for row in report.board]
    try:
        function(board)
    except IndexError:
        assert "IndexError" in str(report)
    else:
        assert board != inlife.evolve(report.board).tolist()


@pytest.mark.parametrize("ending", ["board = new", "return new"])
def test_a_board_that_is_not_changed_in_place_gets_advice(ending):
    report = inlife.test(written(NEW_BOARD, "board[:] = new", ending))
    assert report.board == [[1]] and "`board[:] = new`" in str(report)
    assert pickle.loads(pickle.dumps(report)) == report


def test_an_exception_is_shown_with_its_line():
    def solve(board):
        print("width", len(board[0]))
        assert len(board[1]) == len(board[0])
        right(board)

    report = inlife.test(solve)
    assert (report.board, report.mistakes) == ([[0]], [])
    for words in ["only on boards of one row", "IndexError", "len(board[1])", "width 1"]:
        assert words in str(report)
    assert "_calling.py" not in str(report)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda board: sys.exit(3), "SystemExit: 3"),
        (lambda board: input(), "EOFError"),
        (written("def solve(board): solve(board)"), "RecursionError"),
        (written(r"def solve(board): raise ValueError('\x1b[2J\ud800')"), r"\u{1b}[2J\ud800"),
        (lambda board: board.clear(), "the number of rows is 0, not 1"),
        (lambda board: board.append(board), "row 1, column 0 is [0]"),
        (lambda board: board[0].extend([0] * 10**6), "row 0 has grown"),
        (written(NEW_BOARD, "int(live", "str(live"), "row 0, column 0 is 'False'"),
        (written("def solve(board): board[0][0] = float('nan')"), "is nan"),
        (written("def solve(board): board[0] = None"), "row 0 is None"),
    ],
)
def test_other_failures_are_reported_briefly(function, words):
    report = inlife.test(function)
    assert report.board == [[0]] and words in str(report) and len(str(report)) < 4000


def test_printing_is_allowed_and_kept_out_of_the_way(capsys):
    streams = sys.stdin, sys.stdout, sys.stderr
    assert inlife.test(lambda board: [print("x" * 2**21), print(board, file=sys.stderr), right(board)])
    assert capsys.readouterr() == ("", "") and streams == (sys.stdin, sys.stdout, sys.stderr)


@pytest.mark.parametrize(
    "body", ["pass", "print('again')", "\n            try: board[99]\n            except: pass"]
)
def test_an_endless_loop_is_stopped(body):
    loop = f"    if sum(map(sum, board)) > 1:\n        while True: {body}\n    for i in"
    threads = set(threading.enumerate())
    report = inlife.test(written(TWO_BITS, "    for i in", loop), timeout=0.5)
    assert report.board == [[1, 1]] and "timed out" in str(report) and report.mistakes == []
    for thread in set(threading.enumerate()) - threads:
        thread.join(30)
        assert not thread.is_alive()


def test_a_call_that_blocks_is_reported():
    release = threading.Event()
    assert "timed out" in str(inlife.test(lambda board: release.wait(), timeout=0.1))
    release.set()


def test_ctrl_c_stops_a_test():
    stdout = sys.stdout
    interrupted(lambda: inlife.test(lambda board: [time.sleep(0.01) for _ in range(10**5)], timeout=600))
    assert sys.stdout is stdout


def test_tests_can_run_on_other_threads():
    stdout = sys.stdout
    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(inlife.test, [right] * 4))
    assert sys.stdout is stdout


def test_what_is_no_solution_is_refused():
    for wrong in [Solution, Solution(), Solution.gameOfLife, None]:
        with pytest.raises(TypeError, match=r"Solution\(\).gameOfLife"):
            inlife.test(wrong)
    with pytest.raises(ValueError, match="timeout"):
        inlife.test(right, timeout=0)


@pytest.mark.parametrize("module", [inlife, inlife.dask])
def test_help_opens_with_a_short_signature(module):
    for function in filter(inspect.isroutine, (getattr(module, name) for name in module.__all__)):
        assert len(str(inspect.signature(function))) < 250, function
        assert "numpy._typing" not in pydoc.render_doc(function), function
