"""The checker, on batches, and its verdicts."""

import copy
import pickle
from collections.abc import Callable
from typing import Any

import inlife
import numpy as np
import pytest
from oracle import after, soup


def test_a_batch_gets_one_verdict_a_board() -> None:
    batch = soup(2, 3, 6, 7)
    results = after(batch, 2, "torus")
    results[1, 0, 4, 5] ^= 1
    verdicts = inlife.check(batch, results, 2, edges="torus")
    assert [[bool(it) for it in row] for row in verdicts] == [[True, True, True], [False, True, True]]
    assert [(cell.y, cell.x) for cell in verdicts[1][0].wrong_cells] == [(4, 5)]
    assert inlife.check(np.zeros((0, 3, 3)), np.zeros((0, 3, 3))) == []


def test_a_batch_takes_a_count_a_board_or_one_of_any_size() -> None:
    batch = soup(3, 6, 7)
    results = [after(board, generations) for generations, board in enumerate(batch)]
    assert [bool(it) for it in inlife.check(batch, results, [0, 1, 3])] == [True, True, False]
    assert all(inlife.check(np.ones((3, 2, 2)), np.ones((3, 2, 2)), 2**100))


def test_batches_must_match_and_a_bad_cell_is_named() -> None:
    batch = soup(3, 6, 7)
    for other in (batch[:2], batch[0]):
        with pytest.raises(ValueError, match=r"\(3, 6, 7\)"):
            inlife.check(batch, other)
    results = after(batch)
    results[2, 4, 5] = 2
    with pytest.raises(ValueError) as caught:
        inlife.check(batch, results)
    assert caught.value.index == (2, 4, 5)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize("edges", ["dead", "torus"])
def test_a_verdict_can_be_pickled(duplicate: Callable[[Any], Any], edges: str) -> None:
    verdict = inlife.check(soup(6, 7), after(soup(6, 7), edges=edges))
    twin = duplicate(verdict)
    assert bool(twin) == (edges == "dead") == (twin.wrong_cells == [])
    assert (str(twin), twin.mistakes) == (str(verdict), verdict.mistakes)
    assert repr(twin.wrong_cells) == repr(duplicate(verdict.wrong_cells)) == repr(verdict.wrong_cells)
