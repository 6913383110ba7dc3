"""Life as plainly as NumPy can say it, and seeded boards to try it on."""

import base64

import numpy as np

LIFE = np.array([n.bit_count() == 3 or (n.bit_count() == 4 and n & 16 > 0) for n in range(512)])
# A rule with no symmetry, which shows up any board that is mirrored or transposed.
LOPSIDED = np.random.default_rng(1).random(512) < 0.5
LOPSIDED_RULE = "MAP" + base64.b64encode(np.packbits(LOPSIDED)).decode()


def soup(*shape, dtype=np.uint8, seed=0):
    return (np.random.default_rng(seed).random(shape) < 0.4).astype(dtype)


def after(board, generations=1, edges="dead", table=LIFE):
    cells = np.asarray(board).astype(np.int64)
    *batch, height, width = cells.shape
    for _ in range(generations):
        padded = np.pad(
            cells, [(0, 0)] * len(batch) + [(1, 1)] * 2, "wrap" if edges == "torus" else "constant"
        )
        square = 0
        for y, x in np.ndindex(3, 3):
            square = 2 * square + padded[..., y : y + height, x : x + width]
        cells = table[square].astype(np.int64)
    return cells
