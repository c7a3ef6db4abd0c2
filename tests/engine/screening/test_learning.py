import random
import shutil

import numpy as np
import pytest
import torch
from made_up_hearing import heard_as

from aphascope.engine.document.tiers import Interval
from aphascope.engine.models.device import EXACT_CPU
from aphascope.engine.models.evidence import INDEX
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.screening.ear import Ear
from aphascope.engine.screening.head import ENCODER_WIDTHS, Head
from aphascope.engine.screening.learning import lessons, material, teaching, weighing
from aphascope.engine.screening.learning.material import Lesson, Mark
from aphascope.engine.screening.vocabulary import vocabulary
from aphascope.engine.training.corpus import Sentence
from aphascope.engine.training.utterance import Utterance
from aphascope.engine.training.voices import flite


def passage_of(phones, kind, features):
    """As `heard_as` times them."""
    timed = tuple(Interval(0.2 + n / 10, 0.3 + n / 10, phone) for n, phone in enumerate(phones.split()))
    lesson = Lesson(Utterance(np.zeros(1), timed), tuple(Mark(not n, False, kind) for n in range(len(timed))))
    return lessons.taught([lesson], lesson.utterance, features)


@pytest.mark.skipif(not shutil.which("flite"), reason="flite is not installed")
def test_lessons_keep_their_phones_and_marks_through_augmentation():
    text, rng = "the little girl climbed up the ladder".split(), np.random.default_rng(0)  # noqa: SIM905
    spoken = material.scripted([flite("rms")], material.garbled, [text], 12, seed=0)
    (own, *_), babble = lessons.packed(spoken, rng), [spoken[0].utterance]
    sound = lessons.performed(own, babble, rng)
    passage = lessons.taught(own, sound, torch.zeros(-(-len(sound.samples) // 320), 1))
    lengths, said = zip(*passage["lessons"], strict=True)
    for frames, phones in zip(passage["frames"].split([2 * n for n in lengths]), said, strict=True):
        assert set(frames.tolist()) - {0} == set(phones)
    assert set(passage["marks"][:, 2].tolist()) > {lessons.UNMARKED, 0}


def test_real_speech_teaches_no_kinds_and_no_doubted_word():
    phones = tuple(
        Interval(n / 5, n / 5 + 0.2, p) for n, p in enumerate(["S", "OW", "F", "AH", "K", "AE", "T"])
    )
    words = Interval(0, 0.8, "sofa"), Interval(0.8, 1.4, "cat")
    sentence = Sentence(Utterance(np.ones(22400), phones), words, (True, False))
    (lesson,) = material.real(sentence, Lexicon(), np.random.default_rng(0))
    assert lesson.marks == (Mark(True, False, ""), *[Mark(False, False, "")] * 2, Mark(False, True, ""))


def test_the_head_learns_phones_and_hints():
    random.seed(0)
    torch.manual_seed(0)
    passage, head = passage_of("K AE T", "phonemic", torch.zeros(35, 1)), Head()
    codes = torch.randint(-40, 40, (len(INDEX), sum(ENCODER_WIDTHS)), dtype=torch.int8)
    passage["features"] = codes[passage["frames"][::2].long()]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(teaching, "_BATCH", 1)
        teaching.train(head, [passage], 40, EXACT_CPU)
    heard = teaching.heard_twice(head, passage, EXACT_CPU)[0]
    assert [phone for phone, _, _ in heard.evidence.best_path()] == ["K", "AE", "T"]
    assert heard.hints[17, 4:].argmax() == 1


def test_the_scales_learn_kinds_from_whole_paths():
    random.seed(0)
    torch.manual_seed(0)
    said = {"EH L AH F AH N T": "correct", "EH L AH P AH N T": "phonemic", "Z AH B OY F AH G": "neologistic"}
    examples = [
        example
        for phones, kind in said.items()
        for example in weighing.examples(
            heard_as(phones), passage_of(phones, kind, torch.zeros(55, 1)), vocabulary()
        )
    ]
    ear = Ear(Head(), weighing.fit(examples, 200))
    found = [word.kinds.argmax() for phones in said for word in ear.read(heard_as(phones), 1.1, vocabulary())]
    assert found == [0, 1, 2]
