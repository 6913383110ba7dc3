"""Drawing: a GIF of the Gosper gun beside Pillow's encoder, and PNGs beside loading the pattern.

Needs `cargo build --release`, NumPy and Pillow.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from files import INLIFE, row, run, seconds
from PIL import Image, ImageSequence

GUN = (
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$"
    "10bo5bo7bo$11bo3bo$12b2o!"
)


def gun_gif(folder: Path) -> None:
    gun, ours, theirs = folder / "gun.rle", folder / "ours.gif", folder / "pillow.gif"
    gun.write_text(f"x = 36, y = 9\n{GUN}\n")
    time = seconds(lambda: run(INLIFE, "run", gun, "-g", 199, "-o", ours), ours, 5)
    cells = [np.asarray(frame.convert("L")) == 0 for frame in ImageSequence.Iterator(Image.open(ours))]
    # The gun has 36 cells, and a glider of five more every 30 generations.
    assert len(cells) == 200 and cells[180].sum() * 36 == cells[0].sum() * 66
    frames = [Image.fromarray(frame.astype(np.uint8)) for frame in cells]
    for frame in frames:
        frame.putpalette([255, 255, 255, 0, 0, 0])

    def encode() -> None:
        frames[0].save(theirs, save_all=True, append_images=frames[1:], optimize=False)

    width, height = frames[0].size
    row(f"200 frames of {width}x{height}", time, "Pillow, encoding only", seconds(encode, theirs, 3))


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", type=Path, help="large patterns to draw")
    patterns = parser.parse_args().patterns
    print("| work | inlife (ms) | peer | peer (ms) | ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        gun_gif(Path(name))
        for pattern in patterns:
            png(Path(name), pattern)


if __name__ == "__main__":
    main()
