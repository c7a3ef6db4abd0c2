"""The few things that are asked in a dialog."""

from collections.abc import Callable
from importlib.metadata import version

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QListWidget, QWidget

from aphascope.engine.document import operations
from aphascope.engine.phonology.inventory import parse_phones, to_ipa
from aphascope.engine.phonology.lexicon import target_words
from aphascope.engine.problems import Problem
from aphascope.gui import widgets
from aphascope.gui.editing import Editing
from aphascope.gui.session import Session

# Diacritics of the IPA and of its extensions for disordered speech.
DISTORTIONS = {
    "unspecified": "",
    "devoiced": "\u0325",
    "voiced": "\u032c",
    "aspirated": "ʰ",
    "dentalised": "\u032a",
    "lateralised": "ˡ",
    "palatalised": "ʲ",
    "labialised": "ʷ",
    "nasalised": "\u0303",
    "denasalised": "\u034a",
    "fronted": "\u031f",
    "backed": "\u0320",
    "weakly articulated": "\u0349",
    "lengthened": "ː",
}


def ask_distortion(editing: Editing, parent: QWidget) -> QDialog | None:
    phone = editing.selected_phone()
    if not phone:
        editing.session.failed.emit("Select the distorted phone first.")
        return None
    symbol = to_ipa(parse_phones(phone.label))
    descriptions = {name: f"[{symbol}{mark}] {name}" if mark else "" for name, mark in DISTORTIONS.items()}
    kinds = QListWidget()
    kinds.setAccessibleName("Kind of distortion")
    kinds.addItems([f"{name}   [{symbol}{mark}]" if mark else name for name, mark in DISTORTIONS.items()])
    kinds.setCurrentRow(0)
    kinds.setMinimumHeight(kinds.sizeHintForRow(0) * len(DISTORTIONS) + 8)

    def accept() -> bool:
        editing.mark_distortion(list(descriptions.values())[kinds.currentRow()])
        return True

    dialog = widgets.dialog(
        parent, "Mark a distortion", widgets.label(f"How was /{symbol}/ distorted?"), kinds, accept=accept
    )
    kinds.itemDoubleClicked.connect(lambda: dialog.done(accept()))
    return dialog


def ask_pronunciation(session: Session, parent: QWidget, changed: Callable[[], object]) -> QDialog:
    lexicon, form, fields = session.lexicon, QFormLayout(), {}
    for word in dict.fromkeys(target_words(session.span.label if session.span else "")):
        own = [to_ipa(phones) for phones in lexicon.user_pronunciations(word)]
        known = ", ".join(f"/{to_ipa(phones)}/" for phones in lexicon.pronunciations(word))
        fields[word] = widgets.line_edit(
            f"Your pronunciations of {word}", "IPA or ARPAbet, with ; between several"
        )
        fields[word].setText("; ".join(own) if word in lexicon else to_ipa(lexicon.pronunciations(word)[0]))
        fields[word].setMinimumWidth(320)
        form.addRow(
            widgets.label(word, "heading"),
            widgets.label(known + ("" if word in lexicon else ", guessed from its spelling")),
        )
        form.addRow("Also accept" if word in lexicon else "Said as", fields[word])
    message = widgets.label(
        "What you add counts as correct in every recording on this computer.", "muted", wrap=True
    )

    def accept() -> bool:
        try:
            typed = {
                word: [parse_phones(one) for one in field.text().split(";")] for word, field in fields.items()
            }
            for word, pronunciations in typed.items():
                lexicon.set_user_pronunciations(word, pronunciations)
        except (Problem, OSError) as problem:
            message.setText(str(problem))
            return False
        changed()
        return True

    return widgets.dialog(parent, "Pronunciation", form, message, accept=accept)


def ask_tier(session: Session, parent: QWidget, key: str | None = None) -> QDialog:
    """A new tier of the user's own, or with `key` a new name for one."""
    name, points = widgets.line_edit("Name of the tier", "Name"), QCheckBox("Points, not intervals")
    name.setText(session.document[key].name if key else "")
    name.selectAll()

    def accept() -> bool:
        text = name.text().strip()
        if text and key:
            session.edit("Rename tier", lambda document: operations.rename_tier(document, key, text))
        elif text:
            session.edit("Add tier", lambda document: operations.add_tier(document, text, points.isChecked()))
            session.select(*session.selection[:2], session.document.tracks[-1].key)
        return bool(text)

    return widgets.dialog(
        parent, "Rename tier" if key else "New tier", name, *([] if key else [points]), accept=accept
    )


def show_about(parent: QWidget) -> QDialog:
    text = (
        "Shows what went wrong, and where, in the picture naming of a person with aphasia. The starter "
        "models have heard no aphasic speech. Aphascope supports a clinician's judgement and diagnoses "
        "nothing."
    )
    heading, body = (
        widgets.label(f"Aphascope {version('aphascope')}", "heading"),
        widgets.label(text, wrap=True),
    )
    body.setMinimumWidth(380)
    return widgets.dialog(
        parent, "About Aphascope", heading, body, widgets.label("Apache License 2.0", "muted")
    )
