"""A made-up lab, whose "words" are sounds that a tiny random backbone can tell apart."""

import numpy as np
from tiny import tiny_config
from transformers import AutoModel

from aphascope.engine.document.tiers import Interval
from aphascope.engine.formats.audio import open_audio, write_wav
from aphascope.engine.formats.table import write_table
from aphascope.engine.naming.judge import judge
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.record import Record, corrections

SAID = {"bed": "B EH D", "cat": "K AE T", "house": "HH AW S"}
_PITCH = {"bed": 300, "cat": 1400, "house": 4200}


def say(path, word="bed", seconds=0.4):
    rng = np.random.default_rng(list(f"{path.parent.name}/{path.name}".encode()))
    time = np.arange(round(seconds * 16000)) / 16000
    tone = np.sin(2 * np.pi * _PITCH.get(word, 800) * rng.uniform(0.95, 1.05) * time) * np.exp(-6 * time)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_wav(path, 0.4 * tone + 0.002 * rng.standard_normal(len(time)), 16000)
    return path


def write_rows(path, rows):
    columns = list(dict.fromkeys(column for row in rows for column in row))
    write_table(path, columns, [[row.get(column, "") for column in columns] for row in rows])
    return path


def lab_rows(folder, speakers=4, takes=1, said=False):
    return [
        {"file": f"P{n}/{say(folder / f'P{n}' / f'{word}{take}.wav', word).name}", "target": word}
        | {"speaker": f"P{n}", "aq": 20 + 19 * (n % 5), "said": SAID[word] if said else ""}
        for n in range(speakers)
        for word in SAID
        for take in range(takes)
    ]


def lab_manifest(folder, **options):
    return write_rows(folder / "lab.tsv", lab_rows(folder, **options))


def review(path, target, said=None, speaker="", confirm=True, start=0.0, end=0.4):
    """Proposes an item in the recording's TextGrid, and confirms it."""
    record = Record.open(open_audio(path))
    labels = (SAID[target] if said is None else said).split()
    phones = [Interval(start + 0.05 + 0.1 * n, start + 0.15 + 0.1 * n, p) for n, p in enumerate(labels)]
    assert record.merge(judge(target, phones, start, end, Lexicon(), record.details.settings), "tiny")
    record.set_details(speaker=speaker)
    if confirm:
        corrections.confirm(record.document, Interval(start, end, target), "AB")
    record.save()
    return record


def tiny_wavlm(folder):
    """Built like WavLM-Large, and with other sizes than the tiny starting model's backbone."""
    config = tiny_config("wavlm", large=True, num_hidden_layers=6, hidden_size=24, conv_dim=(20,) * 7)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder
