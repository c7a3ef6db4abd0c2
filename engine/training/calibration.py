"""Fitting the error threshold and the confidences on validation speakers."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from tqdm import tqdm

from aphascope.engine.models.config import Calibration
from aphascope.engine.models.hearing import weigh_words
from aphascope.engine.models.listening import listen
from aphascope.engine.models.model import Model
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.training.material import Response
from aphascope.engine.training.near_misses import near_miss

_SURE = 12.0  # nats; beyond this the validation labels are less reliable than the model


def measure(model: Model, responses: Sequence[Response]) -> np.ndarray:
    """Each correct single word is judged against its target and against a near miss. A row for each judgement:
    whether there was an error, the largest ratio of any difference, and the odds of the word being right."""
    lexicon, rng, rows = Lexicon(), np.random.default_rng(0), []
    for response in tqdm(responses, "Calibrating"):
        said = [phone.label for phone in response.utterance.phones]
        if " " in response.target or not lexicon.accepts(response.target, said):
            continue
        if other := near_miss(response.target, lexicon, rng):
            evidence = listen(model, response.utterance.samples.astype(np.float32)).evidence
            for wrong, target in enumerate((response.target, other)):
                for verdict in weigh_words(evidence, target, response.utterance.duration, lexicon, 0.0)[1]:
                    rows.append((wrong, max(verdict.ratios.values(), default=0.0), verdict.odds))
    return np.array(rows)


def calibrate(rows: np.ndarray) -> Calibration:
    """The threshold makes the fewest false alarms and misses in all.

    Probabilities hold where half the words are wrong, about as in the paper's aphasic sample.
    """
    wrong, ratios, odds = rows[:, 0] > 0, rows[:, 1], rows[:, 2]
    candidates = np.arange(0.5, 8.01, 0.25)
    marked = 1 / (1 + np.exp((candidates[:, None] - ratios) / 0.5))  # a soft edge steadies the minimum
    costs = marked[:, ~wrong].mean(axis=1) + 1 - marked[:, wrong].mean(axis=1)
    error = _logistic(ratios[ratios > 0], wrong[ratios > 0])
    return Calibration(float(candidates[costs.argmin()]), *error, *_logistic(odds, ~wrong))


def _logistic(values: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    values, signs = values.clip(-_SURE, _SURE), np.where(truth, 1, -1)
    fit = minimize(lambda w: np.logaddexp(0, -signs * (w[0] * values + w[1])).mean(), [0.5, 0.0])
    return round(float(fit.x[0]), 3), round(float(fit.x[1]), 3)
