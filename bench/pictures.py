"""Drawing: a GIF of the Gosper gun beside Pillow's encoder, PNGs beside loading, and the viewer.

Needs `cargo build --release`, NumPy and Pillow.
"""

import argparse
import os
import pty
import subprocess
import tempfile
import termios
import time
from pathlib import Path

import numpy as np
from files import INLIFE, row, run, seconds
from PIL import Image, ImageSequence

GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"


def gun_gif(folder: Path) -> None:
    gun, ours, theirs = folder / "gun.rle", folder / "ours.gif", folder / "pillow.gif"
    gun.write_text(f"x = 36, y = 9\n{GUN}\n")
    taken = seconds(lambda: run(INLIFE, "run", gun, "-g", 199, "-o", ours), ours, 5)
    cells = [np.asarray(frame.convert("L")) == 0 for frame in ImageSequence.Iterator(Image.open(ours))]
    # The gun has 36 cells, and a glider of five more every 30 generations.
    assert len(cells) == 200 and cells[180].sum() * 36 == cells[0].sum() * 66
    frames = [Image.fromarray(frame.astype(np.uint8)) for frame in cells]
    for frame in frames:
        frame.putpalette([255, 255, 255, 0, 0, 0])

    def encode() -> None:
        frames[0].save(theirs, save_all=True, append_images=frames[1:], optimize=False)

    width, height = frames[0].size
    row(
        f"200 frames of {width}x{height}",
        taken,
        "Pillow, encoding only",
        seconds(encode, theirs, 3),
    )


def png(folder: Path, pattern: Path) -> None:
    """Loading alone is timed by a command that is refused as soon as it has loaded."""
    out = folder / "out.png"
    draw = (INLIFE, "run", pattern, "-g", 0, "-o", out)

    def refused() -> None:
        words = [*map(str, draw), "--fps", "1"]
        assert b"for gif" in subprocess.run(words, check=False, capture_output=True).stderr

    load = seconds(refused, out, 15)
    both = seconds(lambda: run(*draw), out, 15)
    picture = Image.open(out)
    assert np.asarray(picture.convert("L")).min() < 255
    row(f"{pattern.name} in {picture.width}x{picture.height}", both - load, "loading it", load)


def slowest_frame(pattern: Path) -> float:
    """The viewer's longest wait from a key to its picture, over every zoom, at 200x60."""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (60, 200))
    ends = {"stdin": terminal, "stdout": terminal}
    with subprocess.Popen([INLIFE, "view", pattern], **ends) as viewer:

        def press(keys: bytes) -> float:
            start, seen = time.perf_counter(), b""
            os.write(screen, keys)
            # The status line comes last, and it changes with the zoom.
            while b"? help" not in seen:
                seen += os.read(screen, 1 << 16)
            return time.perf_counter() - start

        press(b"")
        waits = [press(keys) for keys in [b"lh+"] * 12 + [b"jk-"] * 16]
        os.write(screen, b"q")
    assert viewer.returncode == 0
    return max(waits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", type=Path, help="patterns of 100,000 cells a side or more")
    patterns = parser.parse_args().patterns
    print("| work | inlife (ms) | peer | peer (ms) | ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        gun_gif(Path(name))
        for pattern in patterns:
            png(Path(name), pattern)
            row(
                f"{pattern.name}, the viewer's slowest frame",
                slowest_frame(pattern),
                "30 fps",
                1 / 30,
            )


if __name__ == "__main__":
    main()
