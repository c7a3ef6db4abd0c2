"""The models on this computer, each with its card."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QFileDialog, QListWidget, QTextBrowser, QWidget

from aphascope.engine.formats.files import read_bytes, to_text
from aphascope.engine.models.config import CARD, STARTER, ModelConfig
from aphascope.engine.problems import Problem
from aphascope.gui import widgets

if TYPE_CHECKING:
    from aphascope.gui.models import Models

_LONGEST_CARD = 10**6  # bytes
_MARKDOWN = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML


class _Card(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """A card may come from anyone, so it opens no other file."""
        return QImage(1, 1, QImage.Format.Format_Alpha8)


class ModelChooser(QDialog):
    def __init__(self, models: "Models", parent: QWidget):
        super().__init__(parent)
        self._models, self._folders = models, models.known()
        self.setWindowTitle("Models")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.list, self.card = QListWidget(), _Card()
        self.list.setAccessibleName("Models")
        self.list.setFixedWidth(260)
        self.list.setSpacing(3)
        self.card.setAccessibleName("The model's card")
        self.card.setOpenLinks(False)
        self.card.document().setDocumentMargin(14)
        self.place = widgets.label(role="muted", wrap=True)
        self.use = widgets.button("Use this model", self._use, "primary")
        self.use.setDefault(True)
        buttons = widgets.row(
            widgets.button("Add a model's folder…", self._ask_folder),
            widgets.button("Train from my corrections…", self._train),
            None,
            widgets.button("Close", self.reject),
            self.use,
        )
        self.setLayout(
            widgets.column(widgets.row(self.list, self.card), self.place, buttons, margin=16, spacing=8)
        )
        self.resize(960, 560)
        self.list.currentRowChanged.connect(self._show_card)
        self._fill(models.folder)
        self.list.setFocus()

    def add(self, folder: Path) -> None:
        try:
            self._models.add(folder)
            self._fill(folder)
        except (Problem, OSError) as problem:
            self.place.setText(str(problem))

    def _fill(self, chosen: Path) -> None:
        self._folders = self._models.known()
        self.list.clear()
        for folder in self._folders:
            name = "Starter" if folder == STARTER else folder.name
            self.list.addItem(name + " – in use" * (folder == self._models.folder))
        self.list.setCurrentRow(self._folders.index(chosen) if chosen in self._folders else 0)

    def _show_card(self, row: int) -> None:
        if row < 0:
            return
        folder = self._folders[row]
        self.place.setText("Comes with Aphascope" if folder == STARTER else str(folder))
        try:
            config = ModelConfig.read(folder)
            text = f"# {config.name}\n\n{config.notice}\n\nWords: {', '.join(config.words)}."
            if (folder / CARD).is_file():
                text = to_text(read_bytes(folder / CARD, _LONGEST_CARD))
            self.card.document().setMarkdown(text, _MARKDOWN)
            self.use.setEnabled(folder != self._models.folder)
        except (Problem, OSError) as problem:
            self.card.setPlainText(str(problem))
            self.use.setEnabled(False)

    def _ask_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "A folder that aphascope train wrote"):
            self.add(Path(name))

    def _use(self) -> None:
        self._models.use(self._folders[self.list.currentRow()])
        self.accept()

    def _train(self) -> None:
        self.accept()
        self._models.train()
