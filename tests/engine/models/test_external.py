import json
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from tiny import tiny_config, warble
from transformers import AutoModelForCTC, Wav2Vec2FeatureExtractor

from aphascope.engine.models.device import EXACT_CPU
from aphascope.engine.models.evidence import Evidence
from aphascope.engine.models.external import ExternalRecogniser
from aphascope.engine.phonology.ipa import IPA
from aphascope.engine.problems import Problem

PHONEMES = ["<pad>", "<unk>", "|", *IPA.values(), "ɑːɹ", "ʘ"]


def saved(folder, vocabulary):
    AutoModelForCTC.from_config(tiny_config(vocab_size=len(vocabulary))).save_pretrained(folder)
    Wav2Vec2FeatureExtractor().save_pretrained(folder)
    (folder / "vocab.json").write_text(json.dumps({symbol: n for n, symbol in enumerate(vocabulary)}))
    return ExternalRecogniser(str(folder), EXACT_CPU)


def test_its_ipa_becomes_our_phones_even_where_one_symbol_is_two(tmp_path, monkeypatch):
    recogniser, ours = saved(tmp_path, PHONEMES), Evidence(np.zeros((1, 40)), np.zeros((2, 40)))
    assert np.exp(recogniser.replace_in(ours, warble()).sequence).sum(axis=1) == pytest.approx(1, abs=1e-4)
    said = [PHONEMES.index(symbol) for symbol in ["<pad>", "k", "k", "ɑːɹ", "ɑːɹ", "|", "t", "<pad>"]]
    logits = 20 * torch.eye(len(PHONEMES))[said][None]
    monkeypatch.setattr(recogniser._model, "forward", lambda **inputs: SimpleNamespace(logits=logits))
    evidence = recogniser.replace_in(ours, warble())
    assert [phone for phone, _, _ in evidence.best_path()] == ["K", "AA", "R", "T"]
    assert evidence.frames is ours.frames


def test_a_model_of_letters_is_refused(tmp_path):
    with pytest.raises(Problem, match="not a phoneme model"):
        saved(tmp_path, ["<pad>", "|", *"ABCDEFGHIJKLMNOPQRSTUVWXYZ'"])
