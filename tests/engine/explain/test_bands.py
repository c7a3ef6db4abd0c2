import numpy as np
import pytest
import torch

from aphascope.engine.explain.bands import EDGES, band_relevance, masked


def test_a_mask_of_ones_changes_nothing():
    wave = torch.randn(6400, generator=torch.Generator().manual_seed(0))
    assert masked(wave, torch.ones(1, 20, len(EDGES) - 1))[0].numpy() == pytest.approx(wave.numpy(), abs=1e-4)


def test_a_cue_planted_in_one_band_is_found_beside_a_louder_one():
    time = torch.arange(16000) / 16000
    cue = torch.sin(2 * torch.pi * 2200 * time)
    wave = 0.3 * cue * ((time > 0.4) & (time < 0.6)) + torch.sin(2 * torch.pi * 600 * time)
    cells = band_relevance(wave, lambda waves: torch.tanh(10 * (waves * cue).mean(dim=1)), lambda: None)
    band = np.searchsorted(EDGES, 2200) - 1
    assert cells.sum(axis=0).argmax() == band
    assert cells[18:32, band - 1 : band + 2].sum() > 0.8 * cells.sum()
