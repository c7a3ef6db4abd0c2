"""Colours, icons and the style sheet. The layers' hues are from Okabe and Ito's colour-blind-safe palette."""

from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from string import Template

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

_ICONS = files("aphascope.resources") / "icons"


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    tint: str
    wave: str
    prediction: str
    impairment: str
    filter: str
    pause: str
    gap: str
    reviewed: str
    notice: str
    cursor: str


LIGHT = Theme(
    window="#f3f5f8",
    surface="#ffffff",
    line="#d8dde4",
    text="#1b2430",
    muted="#5a6675",
    accent="#0b66a6",
    on_accent="#ffffff",
    tint="#e0edf8",
    wave="#33404f",
    prediction="#0072b2",
    impairment="#d55e00",
    filter="#1b2430",
    pause="#8a6d00",
    gap="#a8508a",
    reviewed="#007a5a",
    notice="#fff4d6",
    cursor="#c81e4a",
)
DARK = Theme(
    window="#1a1f26",
    surface="#232a33",
    line="#39424e",
    text="#e7ebf0",
    muted="#a3aebb",
    accent="#62b4f0",
    on_accent="#0d1720",
    tint="#28425a",
    wave="#c3ccd7",
    prediction="#56b4e9",
    impairment="#ff8a3d",
    filter="#e7ebf0",
    pause="#e6cf4f",
    gap="#e09ac4",
    reviewed="#4fd1a5",
    notice="#4a4020",
    cursor="#ff7b9c",
)


def of(dark: bool) -> Theme:
    return DARK if dark else LIGHT


def colour(name: str, opacity: float = 1.0) -> QColor:
    result = QColor(name)
    result.setAlphaF(opacity)
    return result


@cache
def icon(name: str, ink: str = "#000000") -> QIcon:
    """An icon from resources/icons in this colour, large enough to stay sharp on any screen."""
    drawing = (_ICONS / f"{name}.svg").read_text(encoding="utf-8").replace("currentColor", ink)
    pixmap = QPixmap(192, 192)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(drawing.encode())).render(painter)
    result = QIcon(pixmap)
    with QPainter(pixmap) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
        painter.fillRect(pixmap.rect(), colour(ink, 0.25))
    result.addPixmap(pixmap, QIcon.Mode.Disabled)
    return result


def apply(theme: Theme) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.window), QColor(theme.window))
    for roles, name in (
        ((role.Base, role.AlternateBase, role.Button, role.ToolTipBase), theme.surface),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), theme.text),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
        ((role.PlaceholderText,), theme.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(name))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colour(theme.muted, 0.6))
    sheet = Template((files("aphascope.resources") / "window.qss").read_text(encoding="utf-8"))
    text = sheet.substitute(asdict(theme), icons=str(_ICONS).replace("\\", "/"))
    if app.styleSheet() != text:
        app.setPalette(palette)
        app.setStyleSheet(text)
