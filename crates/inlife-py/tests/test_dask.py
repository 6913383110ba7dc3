import os
import signal
import subprocess
import sys
from pathlib import Path

import dask.array as da
import inlife
import numpy as np
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from numpy.testing import assert_array_equal
from oracle import LOPSIDED_RULE, soup

UNEVEN = ((70, 1, 45, 84), (33, 90, 7, 20))


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.mark.parametrize("edges", ["dead", "torus"])
@pytest.mark.parametrize(
    ("chunks", "generations"),
    [(UNEVEN, 0), (UNEVEN, 13), (UNEVEN, 900), ((50, -1), 9), ((-1, 75), 9), (-1, 500)],
)
def test_a_board_matches_one_machine(client, edges, chunks, generations):
    board = soup(200, 150, dtype=np.int32)
    lazy = da.from_array(board, chunks)
    result = inlife.dask.evolve(lazy, generations, rule=LOPSIDED_RULE, edges=edges)
    assert (result.chunks, result.dtype) == (lazy.chunks, lazy.dtype)
    wanted = inlife.evolve(board, generations, rule=LOPSIDED_RULE, edges=edges)
    assert_array_equal(client.compute(result).result(), wanted)


@pytest.mark.parametrize("chunks", [((5, 1, 6), -1, -1), ((5, 7), (25, 15), (17, 23))])
def test_a_batch_with_a_count_a_board_matches_one_machine(client, chunks):
    batch, counts = soup(12, 40, 40), np.arange(12) % 5
    result = inlife.dask.evolve(da.from_array(batch, chunks), counts, edges="torus")
    assert_array_equal(client.compute(result).result(), inlife.evolve(batch, counts, edges="torus"))
    assert_array_equal(batch, soup(12, 40, 40))


def test_a_bad_value_names_its_index_in_the_whole_array(client):
    board = soup(200, 150)
    board[120, 140] = 2
    with pytest.raises(ValueError, match=r"\(120, 140\)") as caught:
        client.compute(inlife.dask.evolve(da.from_array(board, UNEVEN))).result()
    assert caught.value.index == (120, 140)
    with pytest.raises(ValueError, match="masked"):
        client.compute(inlife.dask.evolve(da.from_array(np.ma.masked_equal(board, 2), UNEVEN))).result()


WITH_QUERY_PLANNING = """
import dask.array as da
import inlife
from oracle import after, soup

assert da.array_expr_enabled()
for edges in ("dead", "torus"):
    board = soup(90, 80)
    found = inlife.dask.evolve(da.from_array(board, ((40, 1, 49), (30, 50))), 25, edges=edges).compute()
    assert (found == after(board, 25, edges)).all()
    batch = soup(3, 40, 40)
    found = inlife.dask.evolve(da.from_array(batch, (2, 20, 20)), [0, 3, 9], edges=edges).compute()
    assert (found == inlife.evolve(batch, [0, 3, 9], edges=edges)).all()
"""


def test_query_planning_gives_the_same_cells():
    # Dask reads this setting once, when it is imported.
    environment = os.environ | {"DASK_ARRAY__QUERY_PLANNING": "True"}
    command = [sys.executable, "-c", WITH_QUERY_PLANNING]
    subprocess.run(command, cwd=Path(__file__).parent, env=environment, check=True)


def test_bad_arguments_fail_at_once():
    for keywords in [{"rule": "B9"}, {"edges": "moebius"}, {"generations": -1}, {"rule": "B3/S23:T1,1"}]:
        with pytest.raises(ValueError):
            inlife.dask.evolve(da.zeros((9, 9), chunks=3), **keywords)


def test_the_graph_stays_small_for_a_long_run():
    board = da.zeros((32768, 32768), dtype=bool, chunks=4096)
    tasks = [len(inlife.dask.evolve(board, n).__dask_graph__()) for n in (8_000, 2e5)]
    assert tasks[1] <= tasks[0] < 30_000


def test_the_answer_survives_a_worker_killed_in_mid_run(client, tmp_path):
    grave = tmp_path / "grave"

    class Killer(WorkerPlugin):
        """Kills the first worker to finish 100 tasks, out of some 1,000."""

        finished = 0

        def transition(self, key, start, finish, **_):
            self.finished += (start, finish) == ("executing", "memory")
            if self.finished == 100 and not grave.exists():
                grave.touch()
                os.kill(os.getpid(), signal.SIGKILL)

    client.register_plugin(Killer())
    board = soup(1500, 1500)
    result = client.compute(inlife.dask.evolve(da.from_array(board, 500), 600, rule="B2/S", edges="torus"))
    assert_array_equal(result.result(timeout=120), inlife.evolve(board, 600, rule="B2/S", edges="torus"))
    assert grave.exists()


def test_a_search_matches_one_machine(client):
    lazy = inlife.dask.search(700, "test", "C2_4", first=50, soups_per_task=30)
    assert client.compute(lazy).result() == inlife.search(700, "test", "C2_4", first=50)
    assert client.compute(inlife.dask.search(2500)).result().soups == 2500
    assert inlife.dask.search(0).compute().objects == {}
    with pytest.raises(ValueError, match="symmetry"):
        inlife.dask.search(10, symmetry="C3")


def test_each_task_of_a_search_has_the_memory_limit():
    with pytest.raises(MemoryError):
        inlife.dask.search(10, seed="test", max_memory=100_000).compute(scheduler="synchronous")
