"""A-CAM as the paper writes it, with nothing done for speed: stock transformers, float32, one full pass after
another, and a loop for every sum. The engine's A-CAM is checked, and timed, against this."""

import numpy as np
import torch
from scipy.ndimage import gaussian_filter1d

from aphascope.engine.explain.maps import SMOOTHING
from aphascope.engine.explain.methods.acam import DEFAULTS, noise


def one_pass(stock, score, wave, layer):
    """Equations 1 and 2. `score` takes the hidden states from the first layer on."""
    kept = []
    hook = stock.feature_extractor.register_forward_hook(lambda module, inputs, output: kept.append(output))
    output = stock(torch.nn.functional.pad(wave, (40, 40))[None], output_hidden_states=True)
    hook.remove()
    hidden = [*output.hidden_states[1:-1], output.last_hidden_state]
    cnn, transformer = kept[0], hidden[layer - 1]
    cnn.retain_grad()
    transformer.retain_grad()
    stock.zero_grad()
    score(hidden).backward()
    return (cnn[0].T.detach(), transformer[0].detach()), (cnn.grad[0].T, transformer.grad[0])


def accumulated(stock, score, wave, layer, settings=DEFAULTS):
    """Equations 3 and 4: the clean features, and the sum of all the passes' gradients."""
    features, totals = one_pass(stock, score, wave, layer)
    sigma = settings.sigma
    for p in range(settings.perturbations):
        noisy = wave + sigma * noise(settings.perturbations, len(wave), wave.device)[p]
        _, gradients = one_pass(stock, score, noisy, layer)
        totals = [total + gradient for total, gradient in zip(totals, gradients, strict=True)]
        sigma = min(settings.most_sigma, sigma + settings.step * gradients[0].abs().mean().item())
    return [f.cpu().numpy() for f in features], [total.cpu().numpy() for total in totals]


def cam(features, gradients, aphasia_filter, settings=DEFAULTS):
    """Equations 5 to 13."""
    frames = len(features)
    gradients = gradients / np.sqrt(np.mean(gradients**2) + 1e-5)
    gradients = gradients * (features > 0) * (gradients > 0) * aphasia_filter[:, None]
    length = min(settings.segment, frames)
    starts = list(range(0, frames - length + 1, max(1, round(length * (1 - settings.overlap)))))
    if starts[-1] + length < frames:
        starts.append(frames - length)
    total, covering = np.zeros(frames), np.zeros(frames)
    for start in starts:
        weights = gradients[start : start + length].mean(axis=0)
        for t in range(start, start + length):
            total[t] += np.sum(weights * features[t])
            covering[t] += 1
    return gaussian_filter1d(np.maximum(total / covering, 0), SMOOTHING, truncate=3)


def reference_maps(stock, score, wave, layer, aphasia_filter, settings=DEFAULTS):
    features, gradients = accumulated(stock, score, wave, layer, settings)
    prediction = cam(features[0], gradients[0], np.ones(len(aphasia_filter)), settings)
    return prediction, cam(features[1], gradients[1], aphasia_filter, settings)
