import pytest

from aphascope.engine.evaluation.naming import NamingScores


@pytest.fixture
def scores():
    scores = NamingScores(("bed", "cat", "tooth brush", "house"))
    answers = [
        *[("bed", "bed", 0.95, 90)] * 3,
        ("bed", "cat", 0.55, 25),
        ("cat", "cat", 0.95, 25.1),
        ("cat", None, 0.55, None),
        ("dog", "cat", 0.9, 90),
        ("dog", None, 0.9, 90),
        ("the cat", "bed", 0.9, 90),
    ]
    for answer in answers:
        scores.add(*answer)
    return scores


def values(figures):
    return {name: figure.value for name, figure in figures.items()}


def test_the_figures_worked_by_hand(scores):
    assert values(scores.figures()) == pytest.approx(
        {"accuracy": 4 / 6, "precision": 0.75, "recall": 0.625, "f1": (6 / 7 + 0.5) / 2}
        | {"ece": (4 * 0.05 + 2 * 0.55) / 6, "other_words_named": 0.5}
    )
    assert {word: values(own) for word, own in scores.by_word().items()} == {
        "bed": {"precision": 1, "recall": 0.75, "f1": pytest.approx(6 / 7)},
        "cat": {"precision": 0.5, "recall": 0.5, "f1": 0.5},
    }


def test_a_band_takes_its_highest_aq_and_no_aq_is_in_none(scores):
    found = {band.split()[0]: own["accuracy"] for band, own in scores.by_severity().items()}
    assert {band: (figure.value, figure.size) for band, figure in found.items()} == {
        "severe": (0, 1),
        "moderate-severe": (1, 1),
        "mild": (1, 3),
    }


def test_the_confusion_matrix_has_targets_in_rows(scores, tmp_path):
    assert scores.confusions()[[0, 1, 4]].tolist() == [[3, 1, 0, 0, 0], [0, 1, 0, 0, 1], [0, 1, 0, 0, 1]]
    scores.draw(tmp_path / "matrix.svg")
    picture = (tmp_path / "matrix.svg").read_text()
    assert "none of these" in picture and "house" not in picture
