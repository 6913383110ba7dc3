"""Reading with `alive` and `format`, refusals to save, and pickles of the first version."""

import pickle
from pathlib import Path

import inlife
import pytest


def test_a_drawn_board_is_a_grid() -> None:
    board = inlife.loads("###\n...\n")
    assert (board.edges, board.to_numpy().tolist()) == ("dead", [[1, 1, 1], [0, 0, 0]])


def test_alive_and_format_say_how_to_read(tmp_path: Path) -> None:
    path = tmp_path / "board.txt"
    path.write_text("XXXXX\nXOOOX\nXXXXX\n")
    with pytest.raises(ValueError, match="alive"):
        inlife.load(path)
    assert inlife.load(path, alive="O").population == 3
    assert inlife.loads(b"P1 3 1 0 0 1", alive="white").to_numpy().tolist() == [[1, 1, 0]]
    path.write_text("4 5\n5 5\n6 5\n")
    assert inlife.load(path, format="life106").bounding_box == (4, 5, 3, 1)
    assert inlife.loads("OOO", format="txt").edges == "dead"
    with pytest.raises(ValueError, match="expected one of json"):
        inlife.loads("OOO", format="xml")


def test_plaintext_is_checked_in_its_frame() -> None:
    before = inlife.loads("OOO\n...\n...\n")
    before.reshape(edges="dead")
    assert before.check(inlife.loads(".O.\n.O.\n...\n"))
    assert not before.check(inlife.loads("...\n.O.\n.O.\n"))


def test_a_second_pattern_is_a_warning() -> None:
    with pytest.warns(UserWarning, match="a second pattern"):
        assert inlife.loads("3o!\n2o$2o!").population == 3


def test_save_refuses_what_the_command_refuses(tmp_path: Path) -> None:
    for name in ["x.svg", "x.jpg", "x.mp4"]:
        with pytest.raises(ValueError, match="the formats are json"):
            inlife.load("glider").save(tmp_path / name)
    with pytest.raises(ValueError, match="write json"):
        inlife.loads("[]").save(tmp_path / "x.csv")
    assert not list(tmp_path.iterdir())


def test_what_is_saved_loads_again(tmp_path: Path) -> None:
    inlife.loads("x = 3, y = 1, rule = B3/S23:T100000,0\n3o!").save(tmp_path / "x.png")
    assert inlife.load(tmp_path / "x.png").to_numpy().tolist() == [[1, 1, 1]]
    inlife.loads("x = 0, y = 0\n!").save(tmp_path / "x.csv")
    assert inlife.load(tmp_path / "x.csv").population == 0


@pytest.mark.parametrize(
    ("name", "edges", "generation", "corner", "shape"),
    [
        ("plane", "infinite", 7, (-3, -2), (3, 3)),
        ("torus", "torus", 7, (-3, -2), (6, 8)),
        ("grid", "torus", 4, (1, 1), (7, 6)),
    ],
)
def test_pickles_of_the_first_version_open_whole(
    name: str, edges: str, generation: int, corner: tuple[int, int], shape: tuple[int, int]
) -> None:
    glider = pickle.loads((Path(__file__).parent / "saved-by-0.1.0" / f"{name}.pickle").read_bytes())
    assert (glider.rule, glider.edges, glider.generation) == ("B36/S23", edges, generation)
    assert (glider.bounding_box, glider.to_numpy().shape) == ((*corner, 3, 3), shape)
    assert (glider.name, glider.author) == ("Glider", "Richard K. Guy")
    assert glider.comments == ("A comment, à la carte.", "", "  Indented")
    glider.reshape(edges="infinite")
    assert glider.to_numpy().tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def test_a_classification_of_the_first_version_opens_whole() -> None:
    found = pickle.loads((Path(__file__).parent / "saved-by-0.1.0" / "classification.pickle").read_bytes())
    assert found == inlife.Classification("spaceship", 4, (1, 1), 0, "xq4_153")
