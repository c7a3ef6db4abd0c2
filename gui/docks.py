"""The side panels' places, which are remembered between runs."""

from collections.abc import Mapping

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
_AT_FIRST = ("recordings", "result", "phonology")
_WIDTHS = {"recordings": 336, "result": 290}


class Docks:
    """The first panel stands at the left, and the others as tabs at the right."""

    def __init__(
        self,
        window: QMainWindow,
        panels: Mapping[str, QWidget],
        actions: Mapping[str, QAction],
        store: QSettings,
    ):
        self._window, self._store = window, store
        self.shown = False
        self.docks = {name: QDockWidget(name.capitalize(), window) for name in panels}
        window.setTabPosition(_LEFT | _RIGHT, QTabWidget.TabPosition.South)
        for name, dock in self.docks.items():
            dock.setObjectName(name)
            dock.setWidget(panels[name])
            dock.setFeatures(
                QDockWidget.DockWidgetFeature.DockWidgetClosable
                | QDockWidget.DockWidgetFeature.DockWidgetMovable
            )
            actions[name].setCheckable(True)
            dock.visibilityChanged.connect(actions[name].setChecked)
            dock.hide()
        self._actions = actions

    def show(self) -> None:
        """As the user last had them."""
        if not self.shown:
            self.shown = True
            self.reset()
            state = self._store.value("layout")
            if isinstance(state, QByteArray):
                self._window.restoreState(state)

    def reset(self) -> None:
        window, (left, first, *others) = self._window, self.docks.values()
        window.addDockWidget(_LEFT, left)
        window.addDockWidget(_RIGHT, first)
        for dock in others:
            window.addDockWidget(_RIGHT, dock)
            window.tabifyDockWidget(first, dock)
        for name, dock in self.docks.items():
            dock.setVisible(name in _AT_FIRST)
        first.raise_()
        window.resizeDocks(
            [self.docks[name] for name in _WIDTHS], list(_WIDTHS.values()), Qt.Orientation.Horizontal
        )

    def bring(self, name: str) -> None:
        self.docks[name].show()
        self.docks[name].raise_()

    def toggle(self, name: str) -> None:
        """A panel behind another's tab comes to the front, and only one in front is closed."""
        in_front = self.docks[name].isVisible() and not self.docks[name].visibleRegion().isEmpty()
        self._actions[name].setChecked(not in_front)
        if in_front:
            self.docks[name].close()
        else:
            self.bring(name)

    def remember(self) -> None:
        if self.shown:
            self._store.setValue("layout", self._window.saveState())
