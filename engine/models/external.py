"""Any Hugging Face CTC phoneme model in the recogniser's place. It says which phones; our head still says when."""

import json
from dataclasses import replace

import numpy as np
import torch
from transformers import AutoFeatureExtractor, AutoModelForCTC

from aphascope.engine.hub import PublicModel
from aphascope.engine.models.device import Device
from aphascope.engine.models.evidence import INDEX, SYMBOLS, Evidence
from aphascope.engine.models.frames import RATE
from aphascope.engine.phonology.inventory import symbol_phones
from aphascope.engine.problems import Problem, Progress

_FEWEST_PHONEMES = 30  # a vocabulary of letters reaches about twenty


class ExternalRecogniser:
    def __init__(self, name: str, device: Device, progress: Progress | None = None) -> None:
        folder = PublicModel(name, files=("config.json", "vocab.json", "preprocessor_config.json")).fetch(
            progress
        )
        try:
            vocabulary = json.loads((folder / "vocab.json").read_bytes())
            self._extractor = AutoFeatureExtractor.from_pretrained(folder)
            self._model = AutoModelForCTC.from_pretrained(folder, dtype=torch.float32).to(device.torch).eval()
        except (OSError, ValueError) as error:
            raise Problem(f"{name}: this is not a CTC model with a vocab.json") from error
        # A symbol may stand for two phonemes (ɑːɹ), so each of its frames becomes two steps.
        self._mapping = np.zeros((2, self._model.config.vocab_size, len(SYMBOLS)), np.float32)
        for symbol, number in vocabulary.items():
            phones = () if number == self._model.config.pad_token_id else symbol_phones(symbol)
            if phones is not None and number < self._model.config.vocab_size:
                for half, phone in enumerate((phones[0], phones[-1]) if phones else ("", "")):
                    self._mapping[half, number, INDEX[phone]] = 1
        if (known := int(self._mapping.any(axis=(0, 1)).sum()) - 1) < _FEWEST_PHONEMES:
            raise Problem(f"{name}: this is not a phoneme model: its vocabulary has {known} English phonemes")

    @torch.no_grad()
    def replace_in(self, evidence: Evidence, samples: np.ndarray) -> Evidence:
        """Sounds that English lacks give their probability to the rest."""
        inputs = self._extractor(samples, sampling_rate=RATE, return_tensors="pt").to(self._model.device)
        probabilities = self._model(**inputs).logits[0].softmax(dim=1).cpu().numpy()
        first, second = probabilities @ self._mapping
        best = probabilities.argmax(axis=1)
        held = np.r_[False, best[1:] == best[:-1]]
        first[held] = second[held]
        steps = np.stack([first, second], axis=1).reshape(-1, len(SYMBOLS)) + 1e-12
        return replace(evidence, sequence=np.log(steps / steps.sum(axis=1, keepdims=True)))
