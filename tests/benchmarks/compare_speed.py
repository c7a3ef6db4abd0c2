"""`aphascope compare --json` on 20,000 pairs against the phonologic package, each in a fresh process."""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from aphascope.engine.formats.table import write_table
from aphascope.engine.phonology.inventory import PHONEMES, without_stress
from aphascope.engine.phonology.rebuild import spelling_entries

ORACLE = """
import csv, sys, phonologic
system, features, phonemes = phonologic.load("hayes-arpabet"), 0, 0
for _, reference, heard in list(csv.reader(open(sys.argv[1]), delimiter="\\t"))[1:]:
    features += system.analyze_feature_errors(reference, heard).distance
    phonemes += system.analyze_phoneme_errors(reference, heard).distance
print([features, phonemes])
"""


def timed(*arguments):
    start = time.perf_counter()
    output = subprocess.run([sys.executable, *arguments], check=True, capture_output=True).stdout
    return time.perf_counter() - start, json.loads(output)


rng, rows = random.Random(0), []
for word, phones in rng.sample(spelling_entries(), 20_000):
    reference = without_stress(phones)
    heard = [
        p
        for phone in reference
        for p in ([phone] if rng.random() > 0.25 else rng.choices(PHONEMES, k=rng.choice([0, 1, 1, 2])))
    ]
    rows.append((word, " ".join(reference), " ".join(heard)))
with tempfile.TemporaryDirectory() as folder:
    table = Path(folder) / "pairs.tsv"
    write_table(table, ("utterance_id", "transcript", "asr_transcript"), rows)
    ours, result = timed("-m", "aphascope.main", "compare", table, "--json")
    theirs, totals = timed("-c", ORACLE, table)
assert totals == [result["feature_distance"], result["phoneme_edits"]]
print(f"aphascope {ours:.2f} s, phonologic {theirs:.1f} s: {theirs / ours:.1f} times as fast")
