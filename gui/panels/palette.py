"""The phones as buttons, for those who would rather not type IPA."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QToolButton

from aphascope.engine.phonology.articulation import chart_order
from aphascope.gui.timeline.tiers import shown_label
from aphascope.gui.timeline.view import Timeline

_COLUMNS = 20


class Palette(QFrame):
    """A button adds its phone to the label being typed, or else replaces the selected phone."""

    def __init__(self, timeline: Timeline):
        super().__init__()
        self._timeline, self._preferences = timeline, timeline.session.preferences
        self.setProperty("role", "strip")
        self.buttons = {phone: QToolButton() for phone in chart_order()}
        grid = QGridLayout(self)
        grid.setSpacing(0)
        grid.setContentsMargins(4, 2, 4, 2)
        for place, (phone, button) in enumerate(self.buttons.items()):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keyboard types the same symbols
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.setAccessibleName(f"Phone {phone}")
            button.clicked.connect(partial(self._choose, phone))
            grid.addWidget(button, *divmod(place, _COLUMNS))
        self._preferences.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        for phone, button in self.buttons.items():
            button.setText(shown_label("phones", phone, self._preferences.now.ipa))
            button.setToolTip(shown_label("phones", phone, not self._preferences.now.ipa))

    def _choose(self, phone: str) -> None:
        timeline, session = self._timeline, self._timeline.session
        if timeline.editor.isVisible():
            timeline.editor.insert(f" {self.buttons[phone].text()}")
        else:
            session.select(*session.selection[:2], "phones")
            timeline.editing.set_label(phone)
