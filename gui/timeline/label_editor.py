"""The box in which a label is typed, over the interval itself."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from aphascope.gui.editing import Editing


class LabelEditor(QLineEdit):
    """Enter or leaving it keeps the label, and Escape drops it. A refused label stays, to be mended."""

    def __init__(self, editing: Editing, timeline: QWidget):
        super().__init__(timeline)
        self._editing, self._timeline = editing, timeline
        self._open = False
        self.setAccessibleName("Label")
        self.setMaxLength(10**6)
        self.hide()

    def open(self, place: QRect, text: str, typed: str | None) -> None:
        """`typed` replaces the label, as in a spreadsheet; without it the label is there to change."""
        self._open = self._editing.session.holding = True
        self.setGeometry(place)
        self.setText(text if typed is None else typed)
        self.setModified(typed is not None)
        if typed is None:
            self.selectAll()
        self.show()
        self.setFocus()

    def finish(self, keep: bool = True, insist: bool = False) -> None:
        if not self._open:
            return
        self._open = False
        if keep and self.isModified() and not self._editing.set_label(self.text()) and insist:
            self._open = True
            self.selectAll()
            return
        self._editing.session.holding = False
        if self.hasFocus():
            self._timeline.setFocus()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finish(insist=True)
        elif event.key() == Qt.Key.Key_Escape:
            self.finish(keep=False)
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusNextPrevChild(self, forward: bool) -> bool:
        self.finish(insist=True)
        return True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.finish()
