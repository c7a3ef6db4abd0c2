"""The words, errors, pauses and gaps that follow from timed phones and a target. No model is involved."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from aphascope.engine.document.item import PHONE_ERRORS, Error, Item
from aphascope.engine.document.settings import Settings
from aphascope.engine.document.tiers import Interval
from aphascope.engine.naming.attempts import Spoken, find_attempt
from aphascope.engine.phonology.alignment import align
from aphascope.engine.phonology.dictionary import usage
from aphascope.engine.phonology.inventory import PHONEMES, to_ipa
from aphascope.engine.phonology.lexicon import Lexicon, target_words


def judge(
    target: str | None,
    phones: Sequence[Interval],
    start: float,
    end: float,
    lexicon: Lexicon,
    settings: Settings,
) -> Item:
    """Judge the attempt nearest to the target. `attempt` is None for no response, and with no target."""
    timed = [phone for phone in phones if phone.label in PHONEMES]
    spoken = find_attempt(target_words(target or ""), timed, lexicon)
    item = Item(target, start, end, _words(spoken, timed, lexicon), tuple(phones))
    attempt = [word for word in spoken if word.kind == "target"]
    indices = [index for word in attempt for index in word.indices]
    if not indices:
        return replace(item, correct=False, p_correct=0.0) if target else item
    errors, expected, at = [], [], timed[indices[0]].start
    for number, word in enumerate(attempt):
        own = [timed[index] for index in word.indices]
        said = tuple(phone.label for phone in own)
        expected.append(said if lexicon.accepts(word.text, said) else word.expected)
        errors += _phone_errors(expected[-1], own, number, at)
        at = own[-1].end if own else at
    errors += _silences(spoken, timed, settings)
    correct = not any(error.kind in PHONE_ERRORS for error in errors)
    return replace(
        item,
        errors=tuple(sorted(errors, key=lambda error: (error.start, error.end))),
        attempt=Interval(timed[indices[0]].start, timed[indices[-1]].end, target or ""),
        expected=tuple(expected),
        correct=correct,
        p_correct=float(correct),
    )


def _phone_errors(expected: Sequence[str], phones: Sequence[Interval], word: int, at: float) -> list[Error]:
    errors: list[Error] = []
    at, in_cluster = phones[0].start if phones else at, False
    for step in align(expected, [phone.label for phone in phones]):
        start, at = (at, at) if step.kind == "del" else phones[step.heard_index][:2]
        if step.kind == "del" and in_cluster:
            errors[-1] = replace(errors[-1], expected=f"{errors[-1].expected} {step.expected}")
        elif step.kind != "same":
            errors.append(Error(step.kind, start, at, step.expected, step.said, word, step.reference_index))
        in_cluster = step.kind == "del"
    return errors


def _silences(spoken: Sequence[Spoken], phones: Sequence[Interval], settings: Settings) -> Iterator[Error]:
    """Silence before the first attempt is latency and after the last is nothing, so neither is a pause."""
    attempts = [index for word in spoken if word.kind in ("target", "other") for index in word.indices]
    for before, after in pairwise(phones[min(attempts) : max(attempts) + 1]):
        if after.start - before.end >= max(settings.min_pause, 1e-3):
            yield Error("pause", before.end, after.start)
    targets = [word for word in spoken if word.kind == "target"]
    places = [(number, phones[index]) for number, word in enumerate(targets) for index in word.indices]
    for (_, before), (number, after) in pairwise(places):
        if after.start - before.end >= max(settings.min_gap, 1e-3):
            yield Error("gap", before.end, after.start, word=number)


def _words(spoken: Sequence[Spoken], phones: Sequence[Interval], lexicon: Lexicon) -> tuple[Interval, ...]:
    """A label for each word. A word that a filler interrupts comes in parts, since intervals can't overlap."""
    forms = [word.expected for word in spoken if word.kind == "target"]
    words = []
    for word in spoken:
        said = tuple(phones[index].label for index in word.indices)
        if not said:
            continue
        if (
            word.kind in ("filler", "carrier")
            or said == word.expected
            or (word.text and lexicon.accepts(word.text, said))
        ):
            label = word.text
        elif word.kind == "other" and any(form[: len(said)] == said != form for form in forms):
            label = f"/{to_ipa(said)}-/"
        else:
            label = next((known for known in lexicon.words_for(said) if usage(known)), f"/{to_ipa(said)}/")
        cuts = [n for n in range(1, len(said)) if word.indices[n] != word.indices[n - 1] + 1]
        for first, last in pairwise([0, *cuts, len(said)]):
            words.append(
                Interval(phones[word.indices[first]].start, phones[word.indices[last - 1]].end, label)
            )
    return tuple(sorted(words))
