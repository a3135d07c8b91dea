"""The one training loop: bounded by time, and resumable."""

import io
import json
import logging
import math
import random
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader, IterableDataset
from tqdm import tqdm

from ..core.errors import TrainingError
from ..core.model_folder import FORMAT_VERSION, ModelFolder, replace_file
from .muon import Muon
from .task import Batch, Task

log = logging.getLogger(__name__)

WARMUP_STEPS = 100
DECAY_SHARE = 0.65  # the rate falls linearly over this last part of the time budget
FINAL_RATE = 0.02
FINE_TUNING_RATE_SCALE = 0.3
ADAM_RATE_SHARE = 0.15  # of Muon's rate
WEIGHT_DECAY = 0.03
MAX_GRADIENT_NORM = 5.0
AVERAGE_DECAY = 0.995  # the weights that are validated and exported are this moving average
CHECKPOINT_SECONDS = 60


@dataclass(frozen=True)
class RunSettings:
    out: Path
    minutes: float  # in all, so a resumed run counts the time that it has already had
    resume: bool = False
    rate_scale: float = 1.0
    validate_minutes: float = 15.0
    workers: int = 0
    seed: int = 0


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    best_score: float = -math.inf


class _Batches(IterableDataset[Batch]):
    def __init__(self, task: Task) -> None:
        self._task = task

    def __iter__(self) -> Iterator[Batch]:
        return self._task.batches(random.Random(torch.initial_seed()))  # which differs in each worker


class Run:
    """Trains a task. `out` becomes the model folder of the best weights, beside `checkpoint.pt` and `log.jsonl`."""

    def __init__(self, task: Task, settings: RunSettings) -> None:
        self._task, self._settings = task, settings
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._network = task.network.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._average = AveragedModel(self._network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGE_DECAY), use_buffers=True)
        self._optimisers = _make_optimisers(task)
        self._checkpoint = settings.out / "checkpoint.pt"
        self.progress = Progress()
        if settings.resume:
            self._load()
        elif settings.out.exists() and any(settings.out.iterdir()):
            raise TrainingError(f"{settings.out}: not empty; pass --resume to carry on, or choose another folder")
        settings.out.mkdir(parents=True, exist_ok=True)

    def train(self) -> None:
        settings, progress = self._settings, self.progress
        budget = 60 * settings.minutes
        torch.manual_seed(settings.seed + progress.step)
        batches = iter(DataLoader(_Batches(self._task), batch_size=None, num_workers=max(settings.workers, 0)))
        start = time.monotonic() - progress.seconds
        saved_at = validated_at = progress.seconds
        losses = []
        with tqdm(total=round(budget), initial=round(progress.seconds), unit="s", disable=None) as bar:
            while progress.seconds < budget:
                losses.append(self._step(next(batches), progress.seconds / budget))
                progress.seconds = time.monotonic() - start
                bar.update(round(min(progress.seconds, budget)) - bar.n)
                is_last = progress.seconds >= budget
                validates = is_last or progress.seconds - validated_at > 60 * settings.validate_minutes
                if validates or progress.seconds - saved_at > CHECKPOINT_SECONDS:
                    self._record(sum(losses) / len(losses), self._validate() if validates else None)
                    self._save()
                    losses, saved_at = [], progress.seconds
                    validated_at = progress.seconds if validates else validated_at

    def _step(self, batch: Batch, share_spent: float) -> float:
        self.progress.step += 1
        rate = min(self.progress.step / WARMUP_STEPS, 1, max((1 - share_spent) / DECAY_SHARE, FINAL_RATE))
        has_bfloat16 = torch.cuda.is_bf16_supported() if self._device.type == "cuda" else _cpu_has_bfloat16()
        with torch.autocast(self._device.type, torch.bfloat16, enabled=has_bfloat16):
            loss = self._task.loss([tensor.to(self._device) for tensor in batch])
        self._network.zero_grad()
        torch.autograd.backward(loss)
        if not torch.nn.utils.clip_grad_norm_(self._network.parameters(), MAX_GRADIENT_NORM).isfinite():
            raise TrainingError(
                f"training diverged at step {self.progress.step}; {self._settings.out} keeps the best model "
                "and the last checkpoint; resume with a lower --rate-scale"
            )
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group["peak_lr"] * rate * self._settings.rate_scale
            optimiser.step()
        if self.progress.step <= 2 * WARMUP_STEPS:
            self._average.n_averaged.zero_()  # restarts the average, which would lag far behind
        self._average.update_parameters(self._network)
        return loss.item()

    def _validate(self) -> float | None:
        """Score the averaged weights, and export them unless earlier ones were better."""
        network = self._average.module.eval()
        score = self._task.validate(network)
        if score is None or score >= self.progress.best_score:
            self._task.export(network, ModelFolder(self._settings.out))
            self.progress.best_score = -math.inf if score is None else score
        return score

    def _record(self, loss: float, score: float | None) -> None:
        entry = {"step": self.progress.step, "minutes": round(self.progress.seconds / 60, 2), "loss": round(loss, 4)}
        if score is not None:
            entry["score"] = round(score, 4)
            log.info("step %d: loss %.3f, validation score %.3f", self.progress.step, loss, score)
        with (self._settings.out / "log.jsonl").open("a") as file:
            print(json.dumps(entry), file=file)

    def _save(self) -> None:
        state = {
            "format": FORMAT_VERSION,
            "progress": asdict(self.progress),
            "network": self._network.state_dict(),
            "average": self._average.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in self._optimisers],
        }
        content = io.BytesIO()
        torch.save(state, content)
        replace_file(self._checkpoint, content.getvalue())

    def _load(self) -> None:
        if not self._checkpoint.is_file():
            raise TrainingError(f"{self._checkpoint}: no checkpoint to resume from")
        try:
            state = torch.load(self._checkpoint, self._device, weights_only=True)
            self._network.load_state_dict(state["network"])
        except Exception as error:  # a damaged pickle can raise anything
            raise TrainingError(f"{self._checkpoint}: damaged, or made with another alphabet or network") from error
        self._average.load_state_dict(state["average"])
        for optimiser, saved in zip(self._optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        self.progress = Progress(**state["progress"])


def _cpu_has_bfloat16() -> bool:
    return bool(torch.cpu._is_avx512_bf16_supported())


def _make_optimisers(task: Task) -> list[torch.optim.Optimizer]:
    """Muon for the matrices between hidden layers; Adam for first, last, depthwise and one-dimensional weights."""
    matrices, others = [], []
    for name, weight in task.network.named_parameters():
        if not weight.requires_grad:
            continue
        rate = task.learning_rate(name)
        if weight.ndim > 1 and weight.shape[1] > 1 and "head" not in name:
            matrices.append({"params": [weight], "peak_lr": rate})
        else:
            others.append({"params": [weight], "peak_lr": rate * ADAM_RATE_SHARE})
    return [Muon(matrices, WEIGHT_DECAY), torch.optim.Adam(others, betas=(0.9, 0.98))]
