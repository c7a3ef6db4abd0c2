"""Messages in a strip above the work, which never block it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from aphascope.gui import widgets

Choices = dict[str, Callable[[], object]]


class Notices(QWidget):
    """A notice replaces the earlier one on the same topic. Any of its buttons also takes it away."""

    def __init__(self) -> None:
        super().__init__()
        self.texts: dict[str, str] = {}
        self._frames: dict[str, QFrame] = {}
        self._column = widgets.column(spacing=0)
        self.setLayout(self._column)

    def tell(
        self, text: str, topic: str = "problem", choices: Choices | None = None, close: str = "Close"
    ) -> None:
        if self.texts.get(topic) == text:
            return
        self.clear(topic)
        choices = (choices or {}) | ({close: lambda: None} if close else {})
        buttons = [widgets.button(name, partial(self._choose, topic, act)) for name, act in choices.items()]
        message = widgets.label(text, wrap=True)
        layout = widgets.row(6, message, *buttons, margin=5)
        layout.setStretchFactor(message, 1)
        frame = QFrame()
        frame.setProperty("role", "notice")
        frame.setAccessibleName(text)
        frame.setLayout(layout)
        self.texts[topic], self._frames[topic] = text, frame
        self._column.addWidget(frame)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def clear(self, *topics: str) -> None:
        for topic in topics:
            if frame := self._frames.pop(topic, None):
                del self.texts[topic]
                frame.hide()
                frame.deleteLater()

    def _choose(self, topic: str, act: Callable[[], object]) -> None:
        self.clear(topic)
        act()
