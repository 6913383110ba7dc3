"""The memory limit, against what the system measures. Each test has a process of its own."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

PRELUDE = """
import pickle, resource, threading
import inlife, numpy as np

def status(field):
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith(field))

def peak_mib():
    return status("VmHWM") >> 10

def soup(side):
    return inlife.loads(b"P4 %d %d " % (side, side) + np.random.default_rng(1).bytes(side * side // 8))

def refused(work):
    try:
        work()
    except MemoryError:
        return True
    return False
"""


def run(program, folder):
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + program], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_a_glider_advanced_30000_times_stays_small(tmp_path):
    program = """
glider, start = inlife.load("glider"), peak_mib()
for _ in range(30_000):
    glider.advance(10**6)
assert glider.bounding_box.x == 7_500_000_000 and peak_mib() - start < 32, peak_mib()
"""
    run(program, tmp_path)


@pytest.mark.parametrize("engine", ["auto", "tiles", "hashlife"])
def test_a_run_is_refused_before_it_passes_its_limit(engine, tmp_path):
    program = f"""
pattern, start = soup(1024), peak_mib()
pattern.reshape(edges="infinite")
pattern.rule = "B2/S"
assert refused(lambda: pattern.advance(10**6, engine={engine!r}, max_memory=12 << 20))
assert pattern.generation > 0 and peak_mib() - start < 12 + 16, peak_mib()
"""
    run(program, tmp_path)


def test_what_the_system_has_no_room_for_raises_and_leaves_no_file(tmp_path):
    program = """
board, plane = soup(16384), soup(8192)
plane.reshape(edges="infinite")
limit = (status("VmSize") << 10) + (24 << 20)
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
assert refused(lambda: board.save("board.mc"))
assert refused(lambda: board.dumps("json"))
assert refused(lambda: pickle.dumps(plane))
assert refused(board.copy) and refused(board.to_numpy) and refused(board.classify)
"""
    run(program, tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_history_that_cannot_fit_is_refused(tmp_path):
    program = """
free = next(int(line.split()[1]) << 10 for line in open("/proc/meminfo") if "MemAvailable" in line)
assert refused(lambda: inlife.history(np.zeros((1024, 1024), np.uint8), int(0.9 * free) >> 20))
"""
    run(program, tmp_path)


def test_calling_threads_share_one_pool(tmp_path):
    program = """
import os
callers, done, before = 24, threading.Barrier(25), status("Threads")

def work():
    inlife.step(np.zeros((4096, 4096), bool), threads=4)
    done.wait()
    done.wait()

for _ in range(callers):
    threading.Thread(target=work).start()
done.wait()
workers = status("Threads") - before - callers
done.wait()
assert 0 < workers <= 2 * max(3, os.cpu_count()), workers
"""
    run(program, tmp_path)
