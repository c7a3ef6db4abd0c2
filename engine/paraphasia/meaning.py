"""Whether two words are related in meaning, by all-MiniLM-L6-v2 on the words and on their definitions."""

import os
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from aphascope.engine.hub import PublicModel
from aphascope.engine.phonology import dictionary
from aphascope.engine.phonology.plurals import singular_of
from aphascope.engine.problems import Problem

RELATED = 0.375  # set on the "tune" half of the tests' cases
MEANINGS = PublicModel(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    ("tokenizer.json",),
    ("onnx/model.onnx",),
)


def relatedness(first: str, second: str) -> float:
    """The mean of two cosines: that of the words, and the best of their definitions.

    The words alone seem related when they are spelled alike, and their definitions alone miss associates.
    """
    first, second = singular_of(first), singular_of(second)
    as_words = _vector(f"a {first}") @ _vector(f"a {second}")
    as_defined = max(_vector(a) @ _vector(b) for a in _senses(first) for b in _senses(second))
    return float(as_words + as_defined) / 2


def _senses(word: str) -> list[str]:
    return [f"{word}: {definition}" for definition in dictionary.definitions(word)] or [word]


@lru_cache(maxsize=4096)
def _vector(text: str) -> np.ndarray:
    mean = _encoder()(text).mean(axis=0)
    return mean / np.linalg.norm(mean)


@cache
def _encoder() -> Callable[[str], np.ndarray]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime loads
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    folder = MEANINGS.fetch()
    weights, vocabulary = folder / MEANINGS.weights[0], folder / MEANINGS.files[0]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(vocabulary))
    except Exception as error:  # both libraries raise plain Exceptions
        raise Problem(
            f"{vocabulary.parent}: the model of word meanings is damaged; delete this folder"
        ) from error
    tokenizer.no_padding()

    def encode(text: str) -> np.ndarray:
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, inputs)[0][0]

    return encode
