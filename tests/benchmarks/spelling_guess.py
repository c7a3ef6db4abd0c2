"""Guesses from spelling for 3,000 dictionary words that the speller has not learned from."""

import random

from aphascope.engine.paraphasia.words import is_real
from aphascope.engine.phonology import dictionary
from aphascope.engine.phonology.alignment import phoneme_edits
from aphascope.engine.phonology.inventory import without_stress
from aphascope.engine.phonology.rebuild import learn_graphones, spelling_entries
from aphascope.engine.phonology.spelling import Speller

entries = spelling_entries()
random.Random(0).shuffle(entries)
speller, results = Speller(*learn_graphones(entries[3000:])), []
for word, _ in entries[:3000]:
    guess = without_stress(speller.guess(word))
    results.append(
        (word, *min((phoneme_edits(without_stress(p), guess), len(p)) for p in dictionary.look_up(word)))
    )
for name, some in (("all words", results), ("words in use", [one for one in results if is_real(one[0])])):
    _, edits, lengths = zip(*some, strict=True)
    print(
        f"{name} ({len(some)}): {edits.count(0) / len(some):.1%} exact, PER {sum(edits) / sum(lengths):.1%}"
    )
