"""How often a real word far from its target is heard as itself, and a non-word as no word, by the benefit given.

python tests/benchmarks/other_words.py ../shared/speech/read.tsv [MODEL]

Real words are cut from the two validation readers before a pause, and non-words are spliced from their phones.
"""

import sys
from pathlib import Path

import numpy as np

from aphascope.engine.analysis import Analyzer
from aphascope.engine.document.settings import Settings
from aphascope.engine.models import other_words
from aphascope.engine.models.hearing import hear
from aphascope.engine.naming.targets import BNT_WORDS
from aphascope.engine.paraphasia.words import attempt_phones, is_real, reading_of, real_words_for
from aphascope.engine.phonology.inventory import without_stress
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.training.scripts import mutate
from aphascope.engine.training.sources import align, speakers
from aphascope.engine.training.splicing import SplicedVoice

EACH = 50
manifest, model = (*sys.argv[1:], None)[:2]
lexicon, rng, inference = Lexicon(), np.random.default_rng(0), Analyzer(model and Path(model)).load()
clips = {"real": [], "non-word": []}
for entries in speakers(manifest, validation=True).values():
    sentences = align(entries)
    voice = SplicedVoice(sentences)
    final = [
        (word, sentence.utterance.samples[int(word.start * 16000) : int((word.end + 0.05) * 16000)])
        for sentence in sentences
        for word, after in zip(sentence.words, [*sentence.words[1:], None], strict=True)
        if is_real(word.label) and len(word.label) > 3 and (not after or after.start - word.end > 0.1)
    ]
    for index in rng.permutation(len(final))[:EACH]:
        word, samples = final[index]
        phones = lexicon.pronunciations(word.label)[0]
        while real_words_for(without_stress(phones), lexicon):
            phones = mutate(mutate(phones, rng), rng)
        for kind, sound in (("real", samples), ("non-word", voice(phones, rng).samples)):
            evidence = inference.listen(np.pad(sound.astype(np.float32), 2400))[1]
            clips[kind].append((word.label, rng.choice(BNT_WORDS), evidence))


def words_heard(target, evidence):
    item = hear(evidence, target, 99, lexicon, Settings(), inference.model.config.calibration)
    reading = item.attempt and reading_of(item.words, *item.attempt[:2])
    said = lexicon.accepted(reading)[0] if reading else [phone.label for phone in attempt_phones(item)]
    return real_words_for(said, lexicon)


for other_words.BENEFIT, other_words.PER_ZIPF in [(0, 0), (3, 1), (6, 1), (9, 1)]:
    real = np.mean([word in words_heard(*rest) for word, *rest in clips["real"]])
    kept = np.mean([not words_heard(*rest) for _, *rest in clips["non-word"]])
    print(
        f"benefit {other_words.BENEFIT}, {other_words.PER_ZIPF} a Zipf: real {real:.2f}, non-words {kept:.2f}"
    )
