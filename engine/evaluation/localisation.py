"""Whether the filter and the impairment map lie on the errors: the paper's Tables 3, 6 and 10."""

from collections import defaultdict

import numpy as np
from scipy import stats

from aphascope.engine.document.item import PHONE_ERRORS, Item
from aphascope.engine.document.settings import Settings
from aphascope.engine.evaluation import figures
from aphascope.engine.evaluation.clips import Clip, marked_frames
from aphascope.engine.explain.filter import aphasia_filter
from aphascope.engine.explain.maps import Maps
from aphascope.engine.models.frames import STRIDE


class Localisation:
    """Each curve is cut at its own mean, as in the paper, and compared with errors that the filter never saw."""

    def __init__(self) -> None:
        self._overlaps: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        self._activations: dict[str, list[tuple[float, bool, float]]] = defaultdict(list)

    def add(self, clip: Clip, samples: np.ndarray, item: Item, maps: Maps) -> None:
        frames = len(maps.prediction)
        gate = aphasia_filter(item.errors, maps.start, frames, Settings())
        energy = np.pad(samples, (0, frames * STRIDE - len(samples))).reshape(frames, -1).std(axis=1)
        curves = {
            "random": np.random.default_rng(clip.entry.line).random(frames),
            "energy": energy,
            "inverse energy": -energy,
            "map without the filter": maps.impairment(np.ones(frames)),
            "aphasia filter": gate,
            "impairment map": maps.impairment(gate),
        }
        wrong = (
            any(e.kind in PHONE_ERRORS for e in clip.errors)
            if clip.errors is not None
            else clip.entry.correct is False
        )
        for name in ("aphasia filter", "impairment map"):
            aq = np.nan if clip.entry.aq is None else clip.entry.aq
            self._activations[name].append((float(curves[name].mean()), wrong, aq))
        # The paper's way is circular: the map is scored against the very regions that gate it.
        for suffix, errors in (("", clip.errors), ("_against_own_filter", item.errors)):
            if errors and (true := marked_frames(errors, frames)).any():
                for name, curve in curves.items():
                    found = curve > curve.mean()
                    iou = (true & found).sum() / (true | found).sum()
                    self._overlaps[name][f"iou{suffix}"].append(iou)
                    self._overlaps[name][f"dice{suffix}"].append(2 * iou / (1 + iou))

    def figures(self) -> dict[str, figures.Figures]:
        tables = {
            name: {key: figures.mean(row) for key, row in own.items()} for name, own in self._overlaps.items()
        }
        for name, listed in self._activations.items():
            rows = np.array(listed)
            wrong, with_aq = rows[:, 1] > 0, rows[np.isfinite(rows[:, 2])]
            both = min(wrong.sum(), (~wrong).sum()) > 1
            p = float(stats.mannwhitneyu(rows[wrong, 0], rows[~wrong, 0]).pvalue) if both else None
            tables.setdefault(name, {}).update(
                mean_when_correct=figures.mean(rows[~wrong, 0]),
                mean_when_wrong=figures.mean(rows[wrong, 0]),
                cohens_d=figures.resampled(rows, _cohens_d) if both else None,
                mann_whitney_p=figures.Figure(p, p, p, len(rows))
                if p is not None and np.isfinite(p)
                else None,
                correlation_with_aq=figures.resampled(with_aq, _spearman) if len(with_aq) > 2 else None,
            )
        return tables


def _cohens_d(rows: np.ndarray) -> float:
    wrong, right = rows[rows[:, 1] > 0, 0], rows[rows[:, 1] == 0, 0]
    if not (len(wrong) and len(right)):
        return np.nan
    pooled = (wrong.var() * len(wrong) + right.var() * len(right)) / (len(rows) - 2)
    return (wrong.mean() - right.mean()) / np.sqrt(pooled)


def _spearman(rows: np.ndarray) -> float:
    return np.corrcoef(stats.rankdata(rows[:, 0]), stats.rankdata(rows[:, 2]))[0, 1]
