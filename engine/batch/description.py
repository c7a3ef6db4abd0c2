"""The contents of NAME.json. docs/commands.md lists the fields."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from aphascope.engine.analysis import Analysis
from aphascope.engine.batch.plan import JSON_FORMAT
from aphascope.engine.document.details import Details
from aphascope.engine.document.item import Item
from aphascope.engine.document.tiers import Interval
from aphascope.engine.explain.filter import HOP, aphasia_filter
from aphascope.engine.formats.audio import Audio
from aphascope.engine.naming.summary import summarize
from aphascope.engine.paraphasia.rules import classify_item
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.problems import Problem
from aphascope.engine.record import Trial
from aphascope.engine.record.judging import judged


def describe(
    audio: Audio, details: Details, pairs: Sequence[tuple[Trial, Analysis]], notes: Sequence[str]
) -> dict[str, Any]:
    """Each item as the TextGrid now holds it, a person's corrections included, and the maps that follow from it."""
    lexicon, notes = Lexicon(), list(notes)
    items, curves = [], np.zeros((3, math.ceil(audio.duration / HOP - 1e-6)))
    for trial, analysis in pairs:
        item = judged(trial, lexicon, details.settings)
        ranked = analysis.prediction.ranked(details.aq) if analysis.prediction else []
        paraphasia = trial.paraphasia or None
        try:
            if not paraphasia and (found := classify_item(item, lexicon)):
                paraphasia = found.type
        except Problem as problem:
            notes.append(f"no paraphasia type: {problem}")
        items.append(_item(item, trial, ranked) | {"paraphasia": paraphasia})
        if maps := analysis.maps:
            items[-1]["explained"] = {"word": maps.word, "source": maps.source}
            gate = aphasia_filter(item.errors, maps.start, len(maps.prediction), details.settings)
            window = curves[:, round(maps.start / HOP) :][:, : len(gate)]
            window[:] = np.array([maps.prediction, maps.impairment(gate), gate])[:, : window.shape[1]]
    named = dict(zip(("prediction", "impairment", "filter"), curves.round(4).tolist(), strict=True))
    return {
        "format": JSON_FORMAT,
        "file": audio.path.name,
        "duration": audio.duration,
        "aq": details.aq,
        "model": pairs[0][1].model,
        "notice": pairs[0][1].notice,
        "notes": notes,
        "items": items,
        "maps": {"hop": HOP} | named,
    }


def _item(item: Item, trial: Trial, ranked: Sequence[tuple[str | None, float]]) -> dict[str, Any]:
    return {
        "target": item.target,
        "start": item.start,
        "end": item.end,
        "status": trial.status,
        "summary": f"{summarize(item)} {'Reviewed' if trial.reviewed else 'Not reviewed'}.",
        "predicted": ranked[0][0] if ranked else None,
        "probability": round(ranked[0][1], 4) if ranked else 0.0,
        "candidates": [{"word": word, "probability": round(p, 4)} for word, p in ranked[:5]],
        "response": item.attempt is not None if item.target else bool(item.phones),
        "attempt": item.attempt and _interval(item.attempt),
        "words": [_interval(word) for word in item.words],
        "phones": [_interval(phone) for phone in item.phones],
        "errors": [asdict(error) for error in item.errors],
        "correct": item.correct,
        "p_correct": item.p_correct,
    }


def _interval(interval: Interval) -> dict[str, Any]:
    return {"label": interval.label, "start": interval.start, "end": interval.end}
