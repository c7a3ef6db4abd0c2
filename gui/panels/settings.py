"""Settings, which take effect as they are changed."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QWidget

from aphascope.engine.document.settings import Settings
from aphascope.gui import widgets
from aphascope.gui.editing import Editing
from aphascope.gui.preferences import Choices


class Number(NamedTuple):
    title: str
    low: float
    high: float
    step: float
    decimals: int
    unit: str = ""


FILTER = {
    "pause_weight": Number("Pause weight", 0, 5, 0.1, 1),
    "mispronunciation_weight": Number("Mispronunciation weight", 0, 5, 0.1, 1),
    "boundary_weight": Number("Boundary weight", 0, 5, 0.1, 1),
    "min_pause": Number("Shortest pause", 0.05, 5, 0.05, 2, " s"),
    "min_gap": Number("Shortest gap", 0.05, 5, 0.05, 2, " s"),
    "dilation": Number("Dilation", 0, 0.5, 0.02, 2, " s"),
}
SPECTROGRAM = {
    "top_frequency": Number("Highest frequency", 1000, 24000, 500, 0, " Hz"),
    "window": Number("Window length", 0.001, 0.05, 0.001, 3, " s"),
    "dynamic_range": Number("Dynamic range", 10, 120, 5, 0, " dB"),
    "pre_emphasis": Number("Pre-emphasis", 0, 12, 1, 0, " dB/oct"),
}


class SettingsPanel(QWidget):
    """The filter's settings are saved with the recording. The spectrogram's are the user's."""

    def __init__(self, editing: Editing):
        super().__init__()
        self._editing, self._session, self._preferences = (
            editing,
            editing.session,
            editing.session.preferences,
        )
        self.numbers: dict[str, QDoubleSpinBox] = {}
        self._form = form = QFormLayout(self)
        self.rater = widgets.line_edit("Your name or initials")
        self.speaker = widgets.line_edit("Speaker code", "A code, not a name")
        self.date = widgets.line_edit("Date of the recording", "YYYY-MM-DD")
        widgets.on_typed(self.rater, lambda text: self._preferences.set("rater", text.strip()))
        widgets.on_typed(
            self.speaker, lambda text: editing.set_details("Change speaker", speaker=text.strip())
        )
        widgets.on_typed(self.date, lambda text: editing.set_details("Change date", date=text.strip()))
        self.channel = QComboBox()
        self.channel.setAccessibleName("Channel")
        self.channel.activated.connect(
            lambda index: editing.set_details("Change channel", channel=index or None)
        )
        form.addRow("Rater", self.rater)
        self._heading("This recording")
        for title, widget in (("Speaker", self.speaker), ("Date", self.date), ("Channel", self.channel)):
            form.addRow(title, widget)
        self._add_numbers("Aphasia filter", FILTER, editing.set_setting)
        self._add_numbers("Spectrogram", SPECTROGRAM, self._preferences.set)
        form.addRow(widgets.button("Restore the defaults", self._restore))
        self._session.changed.connect(self._show)
        self._preferences.changed.connect(self._show)

    def _heading(self, title: str) -> None:
        heading = widgets.label(title, "heading")
        heading.setContentsMargins(0, 8, 0, 0)
        self._form.addRow(heading)

    def _add_numbers(
        self, title: str, numbers: dict[str, Number], change: Callable[[str, float], object]
    ) -> None:
        self._heading(title)
        for name, number in numbers.items():
            box = QDoubleSpinBox(decimals=number.decimals, singleStep=number.step, suffix=number.unit)
            box.setRange(number.low, number.high)
            box.setKeyboardTracking(False)
            box.setAccessibleName(number.title)
            box.valueChanged.connect(partial(change, name))
            self.numbers[name] = box
            self._form.addRow(number.title, box)

    def _restore(self) -> None:
        sensitivity = self._session.document.details.settings.sensitivity
        self._editing.set_details("Restore the defaults", settings=Settings(sensitivity=sensitivity))
        for name in SPECTROGRAM:
            self._preferences.set(name, getattr(Choices, name))

    def _show(self) -> None:
        if not self._session.is_open:
            return
        details, choices, channels = (
            self._session.document.details,
            self._preferences.now,
            self._session.audio.channels,
        )
        for field, text in (
            (self.rater, choices.rater),
            (self.speaker, details.speaker),
            (self.date, details.date),
        ):
            widgets.show_text(field, text)
        if self.channel.count() != channels + 1:
            self.channel.clear()
            self.channel.addItems(
                ["All mixed" if channels > 1 else "Mono", *map(str, range(1, channels + 1))]
            )
        self.channel.setEnabled(channels > 1)
        self.channel.setCurrentIndex(details.channel or 0)
        for name, box in self.numbers.items():
            value = getattr(details.settings if name in FILTER else choices, name)
            if box.value() != value:
                box.blockSignals(True)
                box.setValue(value)
                box.blockSignals(False)
