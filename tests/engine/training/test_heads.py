import numpy as np
import pytest
import torch
from tiny import WORDS, tiny_model

from aphascope.engine.document.tiers import Interval
from aphascope.engine.models.listening import listen
from aphascope.engine.training import features, heads
from aphascope.engine.training.calibration import calibrate
from aphascope.engine.training.material import Response
from aphascope.engine.training.utterance import Utterance

TONES = {"AA": 0.2, "S": 2.0}


def response(index):
    """Two tones stand for two phones, and what is made of them for the word."""
    said = [("AA", "S"), ("S", "AA"), ("AA",), ("S",)][index % 4]
    sound = np.pad(np.concatenate([np.sin(TONES[phone] * np.arange(1280)) for phone in said]), 1280)
    sound += np.random.default_rng(index).normal(0, 0.02, len(sound))
    phones = tuple(Interval(0.08 * n, 0.08 * (n + 1), phone) for n, phone in enumerate(said, 1))
    return Response(Utterance(sound.astype(np.float32), phones), (*WORDS, "other")[index % 4], 70.0)


def test_both_heads_learn_from_cached_features_what_they_then_hear_in_sound(tmp_path):
    model, responses = tiny_model(tmp_path), [response(index) for index in range(16)]
    model.recogniser.standardise.fit(
        torch.cat(features.raw_features(model, [r.utterance.samples for r in responses]))
    )
    clips = features.extract(model, responses)
    heads.train_recogniser(model, clips, 250)
    heads.train_aqformer(model, clips, 150)
    for unheard in (response(100), response(101)):
        heard = listen(model, unheard.utterance.samples)
        said = [phone.label for phone in unheard.utterance.phones]
        right, reversed_ = heard.evidence.likelihoods([said, said[::-1]])
        assert right > reversed_ + 2
        assert heard.evidence.timed(said)[1].start == pytest.approx(0.16, abs=0.03)
        assert heard.prediction.ranked(70)[0][0] == unheard.target


def test_the_threshold_falls_between_false_alarms_and_real_errors():
    rng = np.random.default_rng(0)
    wrong = np.arange(2000) % 2
    ratios = rng.normal(2 + 4 * wrong, 1).clip(0)
    fitted = calibrate(np.c_[wrong, ratios, -ratios])
    assert 3.75 <= fitted.threshold <= 4.75
    assert fitted.confidence(4) == pytest.approx(0.5, abs=0.1)
    assert fitted.confidence(1) < 0.01 < 0.99 < fitted.confidence(7)
