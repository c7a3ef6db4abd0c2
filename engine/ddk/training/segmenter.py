"""Rebuild the syllable segmenter:  python -m aphascope.engine.ddk.training.segmenter SPEECH WORK

SPEECH holds read.tsv and learners.tsv with their recordings. WORK keeps each finished step, so a run resumes.
"""

import argparse
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import nn
from torch.nn import functional
from tqdm import tqdm, trange

from aphascope.engine.ddk import lstm
from aphascope.engine.ddk.simulation.tokens import Token, tokens_of
from aphascope.engine.ddk.simulation.trials import recite
from aphascope.engine.ddk.spectra import BANDS
from aphascope.engine.ddk.tasks import SYLLABLES, TASKS
from aphascope.engine.ddk.training.material import Voices, lesson
from aphascope.engine.formats.atomic import write_atomically
from aphascope.engine.models.device import EXACT_CPU, Device, best_device
from aphascope.engine.models.frames import RATE
from aphascope.engine.training import sources
from aphascope.engine.training.utterance import Utterance

RECITALS = {"piper": 28, "flite": 40, "espeak": 80}  # by each voice
SHARD, BATCH = 1000, 24  # lessons in a shard, and windows in a step
HARDER = 7  # the first shard of harder lessons
ROUNDS = (
    (range(HARDER), 3200, 3e-3),
    (range(2, HARDER + 3), 1500, 1.5e-3),
)  # shards, steps and learning rate


class Segmenter(nn.Module):
    """`lstm.forward` is the same network, for use."""

    def __init__(self, front: int = 128, width: int = 80) -> None:
        super().__init__()
        self.front = nn.Conv1d(BANDS, front, lstm.CONTEXT, lstm.STACK, (lstm.CONTEXT - lstm.STACK) // 2)
        self.lstm = nn.LSTM(front, width, lstm.LAYERS, batch_first=True, bidirectional=True)
        self.out = nn.Linear(2 * width, lstm.STACK * lstm.OUTPUTS)

    def forward(self, windows: torch.Tensor) -> torch.Tensor:
        steps = self.front(windows.transpose(1, 2)).relu().transpose(1, 2)
        return self.out(self.lstm(steps)[0]).reshape(len(windows), -1, lstm.OUTPUTS)


def gather(speech: Path, work: Path, validation: bool = False) -> Voices:
    """The starter's training voices, or the real speakers that it keeps for validation."""
    work.mkdir(parents=True, exist_ok=True)
    voices = Voices()
    for corpus in sources.CORPORA:
        for sentences in sources.aligned(speech, work, corpus, validation):
            said = [sentence.utterance for sentence in sentences]
            voices.real += _repertoire(said)
            voices.sentences += said[:: 1 if corpus == "learners" else 2]
    for group, count in {} if validation else RECITALS.items():
        for number in range(len(sources.VOICES[group])):
            runs = sources.kept(work / f"ddk-{group}-{number}.pkl", partial(_recitals, group, number, count))
            voices.recited += runs
            voices.synthetic.append([token for run in runs for token in _cut_up(run)])
    return voices


def _repertoire(said: Sequence[Utterance]) -> list[list[Token]]:
    tokens = [token for utterance in said for token in tokens_of(utterance)]
    return [tokens] if {token.syllable for token in tokens} == set(SYLLABLES) else []


def _cut_up(run: Utterance) -> Iterator[Token]:
    for start, end, syllable in run.phones:
        samples = run.samples[round(start * RATE) : round(end * RATE)].astype(np.float32)
        voicing = max(int(np.argmax(np.abs(samples) > 0.5 * np.abs(samples).max())) - 80, 80)
        if len(samples) - voicing >= 0.04 * RATE:
            yield Token(syllable, samples / samples[voicing:].std(), voicing)


def _recitals(group: str, number: int, count: int) -> list[Utterance]:
    rng, voice = np.random.default_rng([len(group), number]), sources.VOICES[group][number]
    runs = (recite(voice, TASKS[index % 4], int(rng.choice([6, 9, 12])), rng) for index in range(count))
    return [run for run in runs if run]


def _shard(voices: Voices, number: int) -> tuple[np.ndarray, ...]:
    rng = np.random.default_rng(number)
    return tuple(
        map(np.concatenate, zip(*(lesson(voices, rng, number >= HARDER) for _ in range(SHARD)), strict=True))
    )


def _batch(decibels: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> tuple[torch.Tensor, ...]:
    """Windows from anywhere, each at its own level and through its own microphone."""
    frames = rng.integers(len(decibels) - lstm.WINDOW, size=(BATCH, 1)) + np.arange(lstm.WINDOW)
    ripples = np.cos(np.arange(1, 6)[:, None] * np.linspace(0, np.pi, BANDS))
    colour = rng.normal(0, 1, (BATCH, 1, 5)) * [4, 2, 1.5, 1.5, 1] @ ripples
    gain = 3 - rng.exponential(5, (BATCH, 1, 1)).clip(0, 25)
    heard = lstm.scaled(decibels[frames].astype(np.float32) + (colour + gain).astype(np.float32))
    return torch.from_numpy(heard), torch.from_numpy(targets[frames]).float()


def _loss(said: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Nothing is asked of syllables in ordinary talk: only that it is known for talk."""
    each = functional.binary_cross_entropy_with_logits(said[..., :3], targets[..., :3], reduction="none")
    syllables = (each[..., lstm.SPEECH] + 3 * each[..., lstm.RELEASE]) * (1 - targets[..., lstm.TALK])
    stops = functional.cross_entropy(
        said[..., lstm.STOPS].flatten(0, 1), targets[..., 3].flatten().long(), ignore_index=-1
    )
    return syllables.mean() + 0.4 * each[..., lstm.TALK].mean() + 0.25 * stops


def build(speech: Path, work: Path, out: Path) -> None:
    voices = cache(partial(gather, speech, work))
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    network = Segmenter()
    for number, (numbers, steps, rate) in enumerate(ROUNDS):
        if not (trained := work / f"ddk-round-{number}.safetensors").exists():
            shards = [
                sources.kept(work / f"ddk-lessons-{n}.pkl", partial(lambda n: _shard(voices(), n), n))
                for n in tqdm(numbers, "Simulating")
            ]
            _train(network, shards, steps, rate, np.random.default_rng(number))
            save_file({name: values.half() for name, values in network.state_dict().items()}, trained)
        network.load_state_dict(load_file(trained))
    write_atomically(out, trained.read_bytes())


def _train(
    network: Segmenter,
    shards: Sequence[Sequence[np.ndarray]],
    steps: int,
    rate: float,
    rng: np.random.Generator,
) -> None:
    decibels, targets = map(np.concatenate, zip(*shards, strict=True))
    half = best_device() == Device(EXACT_CPU.torch, torch.bfloat16)
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.06)
    for _ in (bar := trange(steps, desc="Training", mininterval=10)):
        windows, wanted = _batch(decibels, targets, rng)
        with torch.autocast("cpu", enabled=half):
            said = network(windows)
        loss = _loss(said.float(), wanted)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        bar.set_postfix(loss=loss.item(), refresh=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--out", type=Path, default=lstm.WEIGHTS)
    build(**vars(parser.parse_args()))
