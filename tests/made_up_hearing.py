"""What a faultless screening recogniser would make of a string of phones."""

import numpy as np
from scipy.special import log_softmax

from aphascope.engine.models.evidence import INDEX, SYMBOLS, Evidence
from aphascope.engine.screening.head import Heard


def heard_as(text, runner_up=None):
    """Each phone takes 0.1 s, and so does each "." of silence. A "|" parts words, and a 0 marks a weak vowel.
    `runner_up` is nearly as likely as one of the phones. The hints say nothing of a word's kind."""
    words = [word.split() for word in f". . {text} . .".split("|")]
    phones = [phone for word in words for phone in word]
    begins = [not index or word[index - 1] == "." for word in words for index in range(len(word))]
    sequence, frames = (np.full((len(phones), n, len(SYMBOLS)), low) for n, low in ((5, -14.0), (10, -8.0)))
    sequence[:, :, 0] = 0
    for place, phone in enumerate(phones):
        symbol = INDEX.get(phone.rstrip("0"), 0)
        sequence[place, 2, 0] = -14
        sequence[place, 2, symbol] = frames[place, :, symbol] = 0
    if runner_up:
        place, phone = runner_up
        sequence[place + 2, 2, INDEX[phone]] = frames[place + 2, :, INDEX[phone]] = -0.1
    yes, no = [0.05, 0.95], [0.95, 0.05]
    hints = [
        [*(yes if first else no), *(yes if phone.endswith("0") else no), 0.5, 0.36, 0.14]
        for first, phone in zip(begins, phones, strict=True)
    ]
    scores = (log_softmax(part.reshape(-1, len(SYMBOLS)), axis=1) for part in (sequence, frames))
    return Heard(Evidence(*scores), np.log(hints).repeat(5, axis=0))
