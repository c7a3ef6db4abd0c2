"""A-CAM against the paper's procedure, on the same model and clips in the same run.

python tests/benchmarks/acam.py FOLDER   the starter on this machine, over recordings named for their word
python tests/benchmarks/acam.py --large  WavLM-Large's shapes with random weights, meant for a GPU
"""

import argparse
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import platformdirs
import torch
from transformers import AutoModel, WavLMConfig

sys.path.insert(0, str(Path(__file__).parents[1]))
from reference_acam import accumulated, cam, reference_maps
from tiny import LARGE, WORDS, warble

from aphascope.engine.analysis import Analyzer, Request
from aphascope.engine.batch.plan import plan
from aphascope.engine.batch.run import run_tasks
from aphascope.engine.explain.explainer import draw_maps
from aphascope.engine.explain.maps import relevance
from aphascope.engine.explain.methods import acam
from aphascope.engine.explain.passes import Passes
from aphascope.engine.explain.subject import Subject, scores, subject_for
from aphascope.engine.formats.audio import find_recordings, open_audio, write_wav
from aphascope.engine.models.backbone import Backbone
from aphascope.engine.models.config import ModelConfig, Pretrained
from aphascope.engine.models.device import best_device
from aphascope.engine.models.listening import listen
from aphascope.engine.models.model import Model
from aphascope.engine.phonology.lexicon import Lexicon


def timed(work):
    start = time.perf_counter()
    result = work()
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - start, result


def score_of(model, subject):
    return lambda hidden: scores(model, [hidden[n - 1] for n in model.backbone.layers], None, [subject])[0]


def nine_stock_passes(stock, model, subject):
    """Through all the stock model's layers, with a gradient for every weight."""
    last = stock.config.num_hidden_layers
    score = lambda hidden: model.aqformer(hidden[-1], torch.tensor([60.0], device=hidden[-1].device))[0, 0]  # noqa: E731
    return timed(lambda: accumulated(stock, score, subject.listening.wave, last))[0]


def correlations(stock, model, subject):
    *_, (kernels,) = acam.explain(Passes(model), [subject])
    gate = 1.2 * (np.arange(len(kernels.impairment)) % 20 < 8)
    wave, layer = subject.listening.wave, model.backbone.layers[-1]
    prediction, impairment = reference_maps(stock, score_of(model, subject), wave, layer, gate)
    ours = relevance(kernels.prediction), relevance(kernels.impairment, gate)
    return np.corrcoef(ours[0], prediction)[0, 1], np.corrcoef(ours[1], impairment)[0, 1]


def starter(folder, count):
    scratch = Path(tempfile.mkdtemp())
    platformdirs.user_cache_path = lambda name: scratch / "cache"
    files = find_recordings(folder)
    files = files[:: max(len(files) // count, 1)][:count]
    analyzer = Analyzer()
    loading, inference = timed(analyzer.load)
    model = inference.model
    stock = AutoModel.from_pretrained(model.config.backbone.public.fetch()).eval().to(model.device.torch)
    print(f"{model.device}; importing and loading took {loading:.1f} s")

    def whole(file, target):
        (outcome,) = run_tasks(plan([file], scratch / "out", target), analyzer)
        assert outcome.result, outcome.problem

    print(f"first analysis, with warm-up: {timed(lambda: whole(files[0], 'house'))[0]:.2f} s")
    for name, target_of in (
        ("AQFormer's word", lambda file: "cactus"),
        ("another word", lambda file: file.stem),
    ):
        ours, theirs, agreement = [], [], []
        for file in files:
            ours.append(timed(partial(whole, file, target_of(file)))[0])
            heard = listen(model, open_audio(file).read(rate=16000))
            subject = subject_for(heard, [target_of(file)], 60.0, None, Lexicon())
            theirs.append(nine_stock_passes(stock, model, subject))
            agreement.append(correlations(stock, model, subject))
        print(
            f"{name}: a whole analyze {np.mean(ours):.2f} s, nine stock passes {np.mean(theirs):.2f} s: "
            f"{sum(theirs) / sum(ours):.1f} times; correlation of the prediction and impairment maps: "
            f"median {np.median(agreement, axis=0).round(4)}, least {np.min(agreement, axis=0).round(4)}"
        )
    speech = np.concatenate([open_audio(file).read(rate=16000) for file in files])
    for seconds in (3, 30):
        write_wav(scratch / "joined.wav", np.resize(speech, seconds * 16000), 16000)
        audio, request, start = open_audio(scratch / "joined.wav"), Request("cactus"), time.perf_counter()
        stages = [(time.perf_counter() - start, stage) for stage in analyzer.stages(audio, request)]
        maps = stages[-1][1].maps
        gate = np.ones(len(maps.prediction))
        edit = timed(lambda maps=maps, gate=gate: [maps.impairment(gate) for _ in range(100)])[0] / 100
        again = timed(
            lambda request=request: Analyzer().analyze(open_audio(scratch / "joined.wav"), request)
        )[0]
        print(
            f"{seconds} s of speech: tiers {stages[0][0]:.2f} s, first map {stages[1][0]:.2f} s, final "
            f"{stages[-1][0]:.2f} s; map after an edit {edit * 1000:.2f} ms; reopening {again * 1000:.0f} ms"
        )


def large(count):
    sizes = {
        "hidden_size": 1024,
        "num_hidden_layers": 24,
        "num_attention_heads": 16,
        "intermediate_size": 4096,
    }
    stock, device = AutoModel.from_config(WavLMConfig(**sizes, **LARGE)).eval(), best_device()
    config = ModelConfig("large", "", Pretrained("random", "", (24,)), None, WORDS, 384, 4, 1024)
    twin = AutoModel.from_config(stock.config)  # a deep copy would share the class that weight norm patches
    twin.load_state_dict(stock.state_dict())
    model = Model(config, Backbone(twin, (24,)), None, device)
    stock.to(device.torch)
    passes = Passes(model)

    def explain(clips):
        subjects = [Subject(listen(model, clip), 60.0, (0,)) for clip in clips]
        *_, _ = draw_maps(passes, acam.explain, subjects, ["word"] * len(subjects))
        return subjects

    def baseline(subject):
        features, gradients = accumulated(stock, score_of(model, subject), subject.listening.wave, 24)
        return [cam(f, g, np.ones(len(f))) for f, g in zip(features, gradients, strict=True)]

    first, (subject,) = timed(lambda: explain([warble(3)]))
    baseline(subject)
    theirs = timed(lambda: baseline(subject))[0]
    ours = timed(lambda: list(acam.explain(passes, [subject])))[0]
    print(f"{device}: one 3 s clip {ours:.3f} s against {theirs:.3f} s: {theirs / ours:.1f} times")
    print(f"the first clip, with warm-up and capture: {first:.2f} s")
    print(
        f"correlation of the prediction and impairment maps: {np.round(correlations(stock, model, subject), 4)}"
    )
    clips = [
        warble(seconds, seed) for seed, seconds in enumerate(np.random.default_rng(0).uniform(0.8, 5, count))
    ]
    ours, groups = timed(lambda: [explain(clips[i : i + 32]) for i in range(0, count, 32)])
    sample = groups[0][: max(count // 16, 1)]
    theirs = timed(lambda: [baseline(subject) for subject in sample])[0] / len(sample)
    print(
        f"{count} clips of mixed length, with capture: {count / ours:.1f} a second, {theirs * count / ours:.1f} times"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--large", action="store_true")
    parser.add_argument("--clips", type=int)
    args = parser.parse_args()
    large(args.clips or 512) if args.large else starter(args.folder, args.clips or 10)
