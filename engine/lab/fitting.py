"""transformers' Trainer on a learner: mixed precision, checkpoints, resuming, early stopping, several processes."""

import io
import math
import shutil
from collections.abc import Callable, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from accelerate import PartialState
from transformers import EarlyStoppingCallback, PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from aphascope.engine.formats.atomic import write_atomically
from aphascope.engine.lab.encoding import Encoded
from aphascope.engine.lab.learners import Batch, Learner
from aphascope.engine.lab.recipes import Recipe
from aphascope.engine.models.device import best_device
from aphascope.engine.problems import Problem

BATCH_CLIPS, BATCH_FRAMES = 16, 3000  # for each process


class Point(NamedTuple):
    """On the loss curve."""

    epoch: float
    loss: float
    side: str  # "training" or "validation"


Report = Callable[[float, Point | None], object]


class _Arguments(TrainingArguments):
    @property
    def n_gpu(self) -> int:
        """A process keeps to one GPU; torchrun starts one for each."""
        return min(super().n_gpu, 1)


def arguments(folder: Path, recipe: Recipe) -> TrainingArguments:
    """Making them also joins the other processes under torchrun, and takes this one's GPU."""
    device = best_device()
    made = _Arguments(
        output_dir=str(folder),
        use_cpu=device.torch.type == "cpu",
        bf16=device.dtype == torch.bfloat16,
        seed=recipe.seed,
        full_determinism=device.torch.type == "cuda",
        num_train_epochs=recipe.epochs,
        per_device_train_batch_size=1,  # of our batches
        per_device_eval_batch_size=1,
        warmup_steps=0.08,
        max_grad_norm=2.0,
        eval_strategy="epoch",
        save_strategy="epoch",
        save_total_limit=2,
        load_best_model_at_end=True,
        restore_callback_states_from_checkpoint=True,
        prediction_loss_only=True,
        logging_steps=1 / (4 * recipe.epochs),
        logging_nan_inf_filter=False,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        ddp_find_unused_parameters=False,
        ddp_timeout=24 * 3600,  # the others wait while the first measures the model
        report_to="none",
        disable_tqdm=True,
    )
    made.device  # noqa: B018
    return made


def batches(clips: Sequence[Encoded], seed: int = 0) -> list[Batch]:
    """Clips of about the same length go together, so that little is padded."""
    lengths = np.array([len(clip["features"]) for clip in clips])
    groups: list[list[int]] = []
    for index in np.argsort(lengths * np.random.default_rng(seed).uniform(0.85, 1.15, len(clips))).tolist():
        if not groups or len(groups[-1]) >= min(BATCH_CLIPS, BATCH_FRAMES // lengths[index]):
            groups.append([])
        groups[-1].append(index)
    return [Batch(clips=[clips[i] for i in group], size=len(clips) / len(groups)) for group in groups]


def fit(
    learner: Learner,
    train: Sequence[Encoded],
    validation: Sequence[Encoded],
    recipe: Recipe,
    folder: Path,
    report: Report,
    may_stay: bool = False,
) -> list[Point]:
    """Leaves the learner at its best epoch, and goes on from a checkpoint in `folder` if there is one.

    With `may_stay`, the weights that it came with are kept unless an epoch beats them. `report` gets the share done
    after each step, and each new point of the curve, which is returned whole.
    """
    arguments(folder, recipe)
    state, finished = PartialState(), folder / "finished.pt"
    resumed = finished.exists()
    state.wait_for_everyone()
    if resumed:
        weights, points = torch.load(finished, "cpu", weights_only=True)
        learner.load_state_dict(weights)
        curve = [Point(*point) for point in points]
    else:
        curve = _train(
            learner, _trainer(learner, train, validation, recipe, folder), recipe, report, may_stay
        )
        if state.is_main_process:
            torch.save((learner.state_dict(), list(map(tuple, curve))), data := io.BytesIO())
            write_atomically(finished, data.getvalue())
        state.wait_for_everyone()
        for checkpoint in folder.glob("checkpoint-*") if state.is_main_process else ():
            shutil.rmtree(checkpoint, ignore_errors=True)
    learner.requires_grad_(False).eval()
    return curve


def _trainer(
    learner: Learner, train: Sequence[Encoded], validation: Sequence[Encoded], recipe: Recipe, folder: Path
) -> Trainer:
    groups = [{"params": list(part.parameters()), "lr": rate} for part, rate in learner.rates]
    optimiser = torch.optim.AdamW(
        [g for g in groups if g["params"]], betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    trainer = _Trainer(
        learner,
        arguments(folder, recipe),
        data_collator=itemgetter(0),
        train_dataset=batches(train, recipe.seed),
        eval_dataset=batches(validation),
        optimizers=(optimiser, None),
    )
    trainer.remove_callback(PrinterCallback)
    return trainer


def _train(learner: Learner, trainer: Trainer, recipe: Recipe, report: Report, may_stay: bool) -> list[Point]:
    folder = Path(trainer.args.output_dir or "")
    first = Point(0.0, trainer.evaluate()["eval_loss"], "validation")
    original = {name: value.clone() for name, value in learner.state_dict().items()} if may_stay else None
    report(0.0, first)
    trainer.add_callback(_Reporter(report))
    trainer.add_callback(EarlyStoppingCallback(recipe.patience))
    trainer.train(resume_from_checkpoint=_last_checkpoint(folder, trainer))
    best = trainer.state.best_metric
    if best is None or not math.isfinite(best):
        raise Problem(f"{folder}: training diverged, and no model was written; try another --seed")
    if original and best >= first.loss:
        learner.load_state_dict(original)
    trainer.accelerator.unwrap_model(learner, keep_fp32_wrapper=False)
    return [first, *filter(None, map(_point, trainer.state.log_history))]


class _Trainer(Trainer):
    def compute_loss(self, model: Any, inputs: Any, return_outputs: bool = False, *_: Any, **__: Any) -> Any:
        return model(inputs)["loss"]

    def prediction_step(self, model: Any, inputs: Any, *_: Any, **__: Any) -> Any:
        with torch.no_grad():
            return model(inputs)["loss"], None, None


class _Reporter(TrainerCallback):
    def __init__(self, report: Report) -> None:
        self._report = report

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._report(state.global_step / state.max_steps, None)

    def on_log(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._report(state.global_step / state.max_steps, _point(state.log_history[-1]))


def _point(log: dict[str, float]) -> Point | None:
    for key, side in (("loss", "training"), ("eval_loss", "validation")):
        if math.isfinite(log.get(key, math.nan)):
            return Point(log["epoch"], log[key], side)
    return None


def _last_checkpoint(folder: Path, trainer: Trainer) -> str | None:
    """The trainer writes its state last, so a checkpoint without it was cut short."""
    if trainer.is_world_process_zero():
        for checkpoint in folder.glob("checkpoint-*"):
            if not (checkpoint / "trainer_state.json").is_file():
                shutil.rmtree(checkpoint)
    trainer.accelerator.wait_for_everyone()
    found = sorted(folder.glob("checkpoint-*"), key=lambda path: int(path.name.rpartition("-")[2]))
    return str(found[-1]) if found else None
