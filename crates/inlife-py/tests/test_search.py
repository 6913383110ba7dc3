"""The census of a pattern, and soup searches, here and on a Dask cluster."""

import collections
import os
import pickle
import signal
import threading

import inlife
import numpy as np
import pytest


def test_a_census_is_a_counter():
    found = inlife.load("r-pentomino").census()
    assert isinstance(found, collections.Counter)
    assert found.most_common(2) == [("xs4_33", 8), ("xq4_153", 6)]
    with pytest.raises(ValueError, match="within 100 generations"):
        inlife.load("acorn").census(100)


def test_a_batch_settles_on_the_plane():
    boards = np.array([[[0, 1, 1], [1, 1, 0], [0, 1, 0]], [[0, 0, 0], [1, 1, 1], [0, 0, 0]]])
    found = inlife.classify(boards, edges="infinite")
    assert [(it.kind, it.settles_at) for it in found] == [("ash", 1103), ("oscillator", 0)]


def test_a_search_is_the_sum_of_its_soups():
    keywords = {"symmetry": "D4_+2", "rule": "B3678/S34678"}
    result = inlife.search(40, seed="test", first=10, **keywords)
    censuses = {number: inlife.soup("test", number, **keywords).census() for number in range(10, 50)}
    assert result.objects == sum(censuses.values(), collections.Counter())
    assert result.samples == {
        code: [n for n in censuses if code in censuses[n]][:10] for code in result.objects
    }
    assert (result.soups, result.seed, result.symmetry, result.rule) == (40, "test", *keywords.values())


def test_results_add_and_pickle(tmp_path):
    parts = [inlife.search(30, "test", first=first) for first in (60, 0, 30)]
    whole = inlife.search(90, "test")
    assert sum(parts) == parts[0] + parts[1] + parts[2] == whole == pickle.loads(pickle.dumps(whole))
    with pytest.raises(ValueError, match="counted twice"):
        whole + parts[0]
    with pytest.raises(ValueError, match="add their objects"):
        inlife.search(1) + inlife.search(1)
    whole.save(tmp_path / "haul.txt")
    assert "@NUM_SOUPS 90\n" in (tmp_path / "haul.txt").read_text()


def test_ctrl_c_keeps_the_soups_so_far():
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt) as stopped:
        inlife.search(10**15, "test")
    result = stopped.value.result
    assert result.soups > 0 and result == inlife.search(result.soups, "test")
