import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from aphascope.engine.document.settings import Settings
from aphascope.engine.document.tiers import Interval
from aphascope.engine.formats.audio import write_wav
from aphascope.engine.formats.table import read_table
from aphascope.engine.naming.judge import judge
from aphascope.engine.paraphasia.rules import Paraphasia
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.gui.panels.phonology import ComparisonView
from aphascope.gui.panels.phonology_table import TranscriptsView
from aphascope.gui.panels.phonology_type import ParaphasiaView

LEFT = Qt.MouseButton.LeftButton
TABLE = """utterance_id,speaker,transcript,asr_transcript
one,ann,K AE T,T AE T
two,ann,HH AW S,HH AW S
<b>three,bo,K OW M,T OW
"""


def item(said, target="cactus"):
    phones = [Interval(1 + n / 10, 1 + (n + 1) / 10, phone) for n, phone in enumerate(said.split())]
    return judge(target, phones, 0, 3, Lexicon(), Settings())


def shown(qtbot, widget):
    qtbot.addWidget(widget)
    widget.show()
    qtbot.waitExposed(widget)
    return widget


def click(qtbot, view, row, column):
    qtbot.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(row, column)).center())


def names(view):
    return [utterance.id for utterance in view.rows.rows]


@pytest.fixture
def table(qtbot, tmp_path):
    (tmp_path / "table.csv").write_text(TABLE)
    view = shown(qtbot, TranscriptsView())
    view.open_table(tmp_path / "table.csv")
    return view


def test_a_step_gives_its_seconds_by_mouse_and_by_key(qtbot):
    view, spans = shown(qtbot, ComparisonView()), []
    view.resize(500, 600)
    view.span_chosen.connect(lambda *span: spans.append(span))
    view.show_item(item("D AE K AH S"))
    assert view.steps.item(0, 2).text() == "voicing; velar to alveolar"
    qtbot.keyClick(view.features, Qt.Key.Key_Space)
    assert "] → [+voice, +coronal" in view.steps.item(0, 2).text()
    click(qtbot, view.strip, 1, 3)
    click(qtbot, view.steps, 0, 0)
    qtbot.keyClick(view.steps, Qt.Key.Key_Down)
    qtbot.keyClick(view.steps, Qt.Key.Key_Return)
    np.testing.assert_allclose(spans, [(1.18, 1.42), (1, 1.1), (1.1, 1.2)])


def test_it_follows_an_edit_and_then_offers_the_recognisers_transcript(qtbot):
    view, proposed = shown(qtbot, ComparisonView()), item("D AE K T AH S")
    view.show_item(proposed, proposed.phones)
    assert "PER 16.7%" in view.rates.text() and not view.mode.isVisible()
    view.show_item(item("K AE K T AH S"), proposed.phones)
    assert "PER 0.0%" in view.rates.text()
    qtbot.keyClick(view.mode, Qt.Key.Key_Down)
    assert "PER 16.7%" in view.rates.text() and view.strip.verticalHeaderItem(1).text() == "Recogniser"
    view.show_item(item(""))
    assert "No attempt" in view.rates.text() and not view.steps.isVisible()


def test_a_type_can_be_overruled(qtbot):
    view, proposed = shown(qtbot, ParaphasiaView()), Paraphasia("neologism", ("not a real word",), "p:n")
    view.show_type(proposed)
    with qtbot.waitSignal(view.overruled) as signal:
        qtbot.keyClick(view.choice, Qt.Key.Key_Down)
    assert signal.args == ["correct"]
    view.show_type(proposed, "my own word")
    assert view.choice.currentText() == "my own word" and "Proposed: neologism" in view.reasons.text()


def test_sort_filter_and_export(qtbot, table, tmp_path):
    header = table.list.horizontalHeader()
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(1) + 15, 5))
    assert names(table) == ["two", "one", "<b>three"]
    assert table.list.currentIndex().row() == 1
    click(qtbot, table.list, 2, 0)
    assert "PER 66.7%" in table.comparison.rates.text()
    qtbot.keyClicks(table.search, "k")
    assert names(table) == ["one", "<b>three"] and "PER 50.0%" in table.totals.text()
    table.export(tmp_path / "out.tsv")
    assert [row["heard"] for row in read_table(tmp_path / "out.tsv", ["heard"])] == ["T AE T", "T OW"]
    table.export(tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text() == TABLE


def test_a_confusion_lists_its_utterances(qtbot, table, tmp_path):
    table.tabs.setCurrentWidget(table.confusions)
    table.export(tmp_path / "matrix.csv")
    assert {row["reference"]: row["t"] for row in read_table(tmp_path / "matrix.csv", ["t"])}["K"] == "2"
    click(qtbot, table.confusions.matrix, 1, 0)
    assert table.tabs.currentIndex() == 0 and names(table) == ["one", "<b>three"]
    qtbot.mouseClick(table.edit_button, LEFT)
    assert len(names(table)) == 3


def test_the_profile_follows_the_speaker(qtbot, table, tmp_path):
    table.tabs.setCurrentWidget(table.profile)
    qtbot.keyClick(table.speaker, Qt.Key.Key_Down)
    table.export(tmp_path / "profile.csv")
    worst = read_table(tmp_path / "profile.csv", ["phoneme"])[0]
    assert (worst["phoneme"], worst["initial_errors"], worst["initial_chances"]) == ("/k/ K", "1", "1")


def test_audio_is_found_by_the_utterances_name(qtbot, table, tmp_path, monkeypatch):
    write_wav(tmp_path / "two.wav", np.zeros(8000, np.float32), 16000)
    played = []
    monkeypatch.setattr(table.player, "play", played.append)
    assert not table.play_button.isVisible()
    click(qtbot, table.list, 1, 0)
    qtbot.mouseClick(table.play_button, LEFT)
    assert [audio.path.name for audio in played] == ["two.wav"]


def test_a_bad_table_leaves_the_open_one(table, tmp_path):
    (tmp_path / "bad.csv").write_text(TABLE.replace("T OW\n", "T QQ\n"))
    table.open_table(tmp_path / "bad.csv")
    assert "line 4" in table.message.text() and '"QQ"' in table.message.text()
    assert len(names(table)) == 3
