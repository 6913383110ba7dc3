"""Threads, signals and forks."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import inlife
import pytest
from numpy.testing import assert_array_equal
from oracle import after, soup

# Under this rule a soup never settles, so a long run never skips ahead.
RESTLESS = "B2/S"


def interrupted(work):
    """Runs `work` until another thread, which needs the GIL to do so, presses Ctrl-C."""
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    # A background job starts with SIGINT ignored, and Python then installs no handler.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        timer.start()
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        timer.join()
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize(
    ("shape", "generations"), [((2000, 2000), 10**15), ((30_000, 30, 30), 60_000), ((9, 500, 500), 10**15)]
)
def test_ctrl_c_leaves_an_array_as_it_was(shape, generations):
    board = soup(*shape)
    interrupted(lambda: inlife.step(board, generations, rule=RESTLESS, edges="torus"))
    assert_array_equal(board, soup(*shape))


@pytest.mark.parametrize(
    ("edges", "engine"), [("torus", "auto"), ("infinite", "tiles"), ("infinite", "hashlife")]
)
def test_ctrl_c_leaves_a_pattern_at_a_whole_generation(edges, engine):
    pattern = inlife.Pattern(soup(300, 300), rule=RESTLESS, edges=edges)
    wanted = pattern.copy()
    interrupted(lambda: pattern.advance(10**15, engine=engine))
    wanted.advance(pattern.generation)
    assert pattern.generation > 0
    assert_array_equal(pattern.to_numpy(), wanted.to_numpy())


def population(seed):
    return int(inlife.evolve(soup(1100, 1100, seed=seed), threads=2).sum())


def test_threads_and_forked_workers_agree_with_the_parent():
    wanted = [after(soup(1100, 1100, seed=seed)).sum() for seed in range(4)]
    assert list(map(population, range(4))) == wanted
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(population, range(4))) == wanted
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(population, range(4)).get(timeout=60) == wanted


def test_two_threads_step_the_left_and_the_right_half_of_one_array():
    board = soup(600, 1200)
    halves = [board[:, :600], board[:, 600:]]
    wanted = [after(half, 5) for half in halves]
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda half: [inlife.step(half) for _ in range(5)], halves))
    assert_array_equal(halves, wanted)


def test_an_unknown_instruction_set_is_refused_on_import():
    environment = {**os.environ, "INLIFE_CPU": "avx"}
    done = subprocess.run(
        [sys.executable, "-c", "import inlife"], env=environment, capture_output=True, text=True
    )
    assert "ValueError: INLIFE_CPU: expected an instruction set of this CPU" in done.stderr


def test_the_stubs_match_the_module():
    done = subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "inlife._core"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
