"""Paraphasia types from audio: real nouns, each judged against a related and an unrelated target.

The targets in paraphasia_nouns.tsv are model-labelled for meaning. Whether a pair is related in sound follows
from the PNT's rule on the dictionary's pronunciations.
"""

import argparse
from collections import Counter
from pathlib import Path

from aphascope.engine.analysis import Analyzer, Request
from aphascope.engine.formats.audio import open_audio
from aphascope.engine.formats.manifest import read_manifest
from aphascope.engine.formats.table import read_table
from aphascope.engine.paraphasia.rules import REAL_WORD_TYPES, classify_item, classify_phones
from aphascope.engine.paraphasia.sound import shared_sounds
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.phonology.plurals import singular_of

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("manifest", type=Path, help="the recordings of the nouns")
parser.add_argument("--limit", type=int, help="only the first nouns")
parser.add_argument("--model", type=Path)
parser.add_argument("--perfect", action="store_true", help="the dictionary's phonemes in place of the audio")
args = parser.parse_args()

files = {entry.target: entry.file for entry in read_manifest(args.manifest)}
lexicon, analyzer, right, total = Lexicon(), Analyzer(args.model), Counter(), Counter()
for row in read_table(Path(__file__).with_name("paraphasia_nouns.tsv"), ["said"])[: args.limit]:
    for kind in ("related", "unrelated"):
        said, target = row["said"], row[kind]
        sounds = shared_sounds(*(lexicon.pronunciations(singular_of(word))[0] for word in (target, said)))
        expected = REAL_WORD_TYPES[kind == "related", bool(sounds)]
        if args.perfect:
            result = classify_phones(target, lexicon.accepted(said)[0], lexicon)
        else:
            analysis = analyzer.analyze(open_audio(files[said]), Request(target=target, maps=False))
            result = classify_item(analysis.item, lexicon)
        total[kind] += 1
        if result and result.type == expected:
            right[kind] += 1
        else:
            print(f"  {said} for {target}: {expected}, but got {result}")
for kind in total:
    print(f"{kind} targets: {right[kind]} of {total[kind]}")
print(f"all: {right.total() / total.total():.1%}")
