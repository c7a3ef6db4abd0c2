"""What the recogniser makes of a clip, frame by frame, and the questions that can be put to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from aphascope.engine.document.tiers import Interval
from aphascope.engine.models.frames import FINE_HOP
from aphascope.engine.phonology.inventory import PHONEMES
from aphascope.engine.problems import Problem

# Index 0 is CTC's blank, and silence. No training transcript has the flap: it is heard as T or D.
SYMBOLS = ("", *(phone for phone in PHONEMES if phone != "DX"))
INDEX = {symbol: index for index, symbol in enumerate(SYMBOLS)} | {"DX": SYMBOLS.index("D")}

_SHORTEST_PHONE, _SHORTEST_SILENCE = 3, 6  # in fine frames
_SILENCE_COST = 3.0  # of opening a silence between two phones, in nats
_FLOOR = -12.0  # so that a phone which the frames don't support is still placed by its neighbours


def log_likelihoods(sequences: Tensor, transcripts: Sequence[Sequence[int]], finite: bool = False) -> Tensor:
    """CTC over [clips, steps, symbols]. With `finite`, a transcript too long for its steps gives 0, not -inf."""
    symbols = torch.tensor([symbol for transcript in transcripts for symbol in transcript], dtype=torch.long)
    steps = torch.full((len(transcripts),), sequences.shape[1])
    lengths = torch.tensor([len(transcript) for transcript in transcripts])
    return -functional.ctc_loss(sequences.transpose(0, 1), symbols, steps, lengths, 0, "none", finite)


@dataclass(frozen=True)
class Evidence:
    """Log-probabilities over `SYMBOLS`. `sequence` tells which phones were said, and `frames` when."""

    sequence: np.ndarray  # CTC, [steps, symbols]
    frames: np.ndarray  # one row each 10 ms
    start: float = 0.0

    def best_path(self) -> list[tuple[str, int, int]]:
        """The likeliest phones with no regard to any word, each with its first step and the one after its last."""
        path, step = [], 0
        for index, run in groupby(self.sequence.argmax(axis=1).tolist()):
            first, step = step, step + len(list(run))
            if index:
                path.append((SYMBOLS[index], first, step))
        return path

    def likelihoods(self, transcripts: Sequence[Sequence[str]], steps: slice = slice(None)) -> np.ndarray:
        """The log-probability of each transcript, over all its alignments with these steps."""
        window = torch.from_numpy(self.sequence[steps]).float()
        symbols = [[INDEX[phone] for phone in phones] for phones in transcripts]
        return log_likelihoods(window.expand(len(symbols), -1, -1), symbols).clamp(min=-1e4).double().numpy()

    def silence(self, start: float, end: float) -> float:
        """The mean probability that nobody speaks in a stretch."""
        first, last = (round((time - self.start) / FINE_HOP) for time in (start, end))
        return float(np.exp(self.frames[first : max(last, first + 1), 0]).mean())

    def timed(self, phones: Sequence[str], end: float = np.inf) -> tuple[Interval, ...]:
        """Where each of these phones lies, with silence allowed before, between and after them (Viterbi).

        The last frame may reach past the clip's `end`, and no phone does.
        """
        if not phones:
            return ()
        scores = np.maximum(self.frames, _FLOOR)[
            : int(min((end - self.start) / FINE_HOP + 1e-6, len(self.frames)))
        ]
        length = min(_SHORTEST_PHONE, len(scores) // len(phones))
        if not length:
            raise Problem(f"{len(phones)} phones don't fit in {len(self.frames) * FINE_HOP:.2f} s of sound")
        # A phone or silence is a chain of states as long as its shortest duration. -1 owns the silences.
        owners = [-1]
        for number in range(len(phones)):
            owners += [number] * length + [-1] * (_SHORTEST_SILENCE if number < len(phones) - 1 else 1)
        owner = np.array(owners)
        symbols = np.array([INDEX[phone] for phone in phones] + [0])[owner]
        leap = _SHORTEST_SILENCE + 1
        onsets = np.flatnonzero((owner > 0) & (np.roll(owner, 1) < 0))
        advance = np.zeros(len(owner))
        advance[onsets - _SHORTEST_SILENCE] = -_SILENCE_COST
        options = np.full((3, len(owner)), -np.inf)  # stay, advance, or leap over a silence
        options[0, :2] = 0
        moves = np.zeros((len(scores), len(owner)), np.int8)
        for frame, row in enumerate(scores):
            moves[frame] = options.argmax(axis=0)
            best = options.max(axis=0) + row[symbols]
            options[0], options[1, 1:], options[2, onsets] = (
                best,
                best[:-1] + advance[1:],
                best[onsets - leap],
            )
        state = len(owner) - 2 + int(options[0, -2:].argmax())
        path = np.zeros(len(scores), int)
        for frame in range(len(scores) - 1, -1, -1):
            path[frame] = owner[state]
            state -= (0, 1, leap)[moves[frame, state]]
        spoken = np.flatnonzero(path >= 0)
        edges = np.searchsorted(path[spoken], np.arange(len(phones) + 1))
        starts, ends = (
            (self.start + frames * FINE_HOP).round(6).clip(self.start, end).tolist()
            for frames in (spoken[edges[:-1]], spoken[edges[1:] - 1] + 1)
        )
        return tuple(map(Interval, starts, ends, phones))
