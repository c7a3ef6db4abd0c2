import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from aphascope.engine.document.settings import Settings
from aphascope.engine.document.tiers import Interval
from aphascope.engine.formats.table import read_table
from aphascope.engine.hub import offline_folder
from aphascope.engine.naming.judge import judge
from aphascope.engine.paraphasia import meaning
from aphascope.engine.paraphasia.rules import classify, classify_item
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.problems import Problem


def item(target, said):
    """A "_" in `said` is a silence."""
    phones = [Interval(n / 5, (n + 1) / 5, phone) for n, phone in enumerate(said.split()) if phone != "_"]
    return judge(target, phones, 0, 10, Lexicon(), Settings())


@pytest.fixture
def no_model(monkeypatch):
    def offline(*args, **kwargs):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *args, **kwargs: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    monkeypatch.delenv("APHASCOPE_MODELS", raising=False)
    meaning._encoder.cache_clear()
    meaning._vector.cache_clear()


@pytest.mark.parametrize(
    ("spelled", "phonemes", "kind", "code"),
    [
        ("dog", "/dɔɡ/", "semantic", "s:r"),
        ("cot", "/kɑt/", "formal", "p:w"),
        ("rat", "/R AE T/", "mixed", "s:r"),
        ("mug", "/mʌɡ/", "unrelated", "s:ur"),
        ("tat", "/tæt/", "neologism", "p:n"),
        ("vop", "/vɑp/", "abstruse", "n:k"),
        ("tack", "/tæk/", "formal", "p:m"),
    ],
)
def test_the_types_for_cat(spelled, phonemes, kind, code):
    for response in (spelled, phonemes):
        result = classify("cat", response, Lexicon())
        assert (result.type, result.chat_code) == (kind, code)


def test_the_held_out_cases():
    cases = read_table(Path(__file__).with_name("cases.tsv"), ("target", "response", "type", "half"))
    held_out = [case for case in cases if case["half"] == "test"]
    right = [
        case
        for case in held_out
        if classify(case["target"], case["response"], Lexicon()).type == case["type"]
    ]
    assert len(held_out) >= 100 and len(right) >= 0.9 * len(held_out)


def test_of_homophones_the_related_one_counts():
    assert classify("apple", "/pɛɹ/", Lexicon()).word == "pear"
    assert classify("tulip", "flour", Lexicon()).word == "flower"


@pytest.mark.parametrize(
    ("target", "response", "kind"),
    [
        ("cactus", "Um, it's a ca- cactus!", "correct"),
        ("cactus", "a green cactus", "correct"),
        ("toothbrush", "tooth brush", "correct"),
        ("ice cream", "icecream", "correct"),
        ("grapes", "grape", "correct"),
        ("bough", "bow", "correct"),
        ("bench", "uh, I don't know", "no-response"),
        ("bench", "you sit on it", "description"),
        ("bench", "not a bench", "description"),
        ("bench", "um, it's a", "no-response"),
        ("cat", "T AE T", "neologism"),
        ("cat", "tat, tat, tat", "neologism"),
        ("cactus", "dæktəs", "neologism"),
        ("dominoes", "/fɪlps/", "abstruse"),
    ],
)
def test_what_needs_no_model_of_meaning(no_model, target, response, kind):
    assert classify(target, response, Lexicon()).type == kind


@pytest.mark.parametrize(
    ("target", "response", "kind"),
    [("glasses", "glass", "mixed"), ("cats", "dogs", "semantic"), ("palm tree", "/pɑm θɹi/", "formal")],
)
def test_plurals_and_phrases(target, response, kind):
    assert classify(target, response, Lexicon()).type == kind


def test_without_the_model_no_type_is_guessed(no_model):
    with pytest.raises(Problem, match="could not be downloaded"):
        classify("bench", "sofa", Lexicon())


def test_a_damaged_model_is_named(no_model):
    for name in ("onnx/model.onnx", "tokenizer.json"):
        (offline_folder(meaning.MEANINGS.name) / name).parent.mkdir(parents=True, exist_ok=True)
        (offline_folder(meaning.MEANINGS.name) / name).write_text("cut off")
    with pytest.raises(Problem, match="damaged"):
        classify("bench", "sofa", Lexicon())


@pytest.mark.parametrize(
    ("target", "response"), [("", "dog"), ("42", "dog"), ("cat", "/K XX/"), ("cat", "d0g")]
)
def test_bad_input(target, response):
    with pytest.raises(Problem):
        classify(target, response, Lexicon())


def test_items_are_judged_on_their_attempt():
    lexicon = Lexicon()
    sofa = classify_item(item("bench", "AH M _ S OW F AH"), lexicon)
    assert (sofa.type, sofa.word) == ("semantic", "sofa")
    assert classify_item(item("bench", "B EH N CH"), lexicon).type == "correct"
    assert classify_item(item("bench", "AH M"), lexicon).type == "no-response"
    assert classify_item(item(None, "B EH N CH"), lexicon) is None
    assert classify_item(replace(item("bench", "B EH N CH"), correct=False), lexicon) is None


def test_once_the_model_is_on_disk_it_needs_no_network_and_no_torch():
    classify("bench", "sofa", Lexicon())
    script = """
import sys
def refuse(event, args):
    assert event not in ("socket.connect", "socket.getaddrinfo")
sys.addaudithook(refuse)
from aphascope.main import main
assert main(["classify", "bench", "sofa", "--json"]) == 0 and "torch" not in sys.modules
"""
    assert (
        b'"type": "semantic"'
        in subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    )
