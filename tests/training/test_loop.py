import json
from dataclasses import replace

import pytest
import torch

from signreader.core.errors import TrainingError
from signreader.training.loop import Run, RunSettings


class LineFit:
    def __init__(self, scores=(), diverges_at=None):
        torch.manual_seed(0)
        self.network = torch.nn.Linear(2, 2)
        self.scores, self.diverges_at, self.steps, self.exported = iter(scores), diverges_at, 0, []

    def learning_rate(self, name):
        return 0.2

    def batches(self, rng):
        while True:
            yield [torch.randn(16, 2)]

    def loss(self, batch):
        self.steps += 1
        return (self.network(batch[0]) - batch[0]).square().mean() * (
            torch.nan if self.steps == self.diverges_at else 1
        )

    def validate(self, network):
        self.score = next(self.scores, None)
        return self.score

    def export(self, network, folder):
        self.exported.append(self.score)


@pytest.fixture
def settings(tmp_path):
    return RunSettings(tmp_path, minutes=0.01)


def test_a_resumed_run_has_the_weights_and_the_time_of_the_first(settings):
    first, second = LineFit(), LineFit()
    Run(first, settings).train()
    resumed = Run(second, replace(settings, resume=True, minutes=0.03))
    assert torch.equal(first.network.weight, second.network.weight)
    assert (resumed.progress.step, resumed.progress.seconds >= 0.6) == (first.steps, True)
    resumed.train()
    before, after = (json.loads(line) for line in (settings.out / "log.jsonl").read_text().splitlines())
    assert after["step"] == first.steps + second.steps
    assert after["loss"] < before["loss"]


def test_a_diverging_run_stops_and_keeps_its_best(settings):
    task = LineFit(scores=[0.2, 0.6, 0.4], diverges_at=4)
    with pytest.raises(TrainingError, match="diverged at step 4"):
        Run(task, replace(settings, minutes=1, validate_minutes=0)).train()
    assert task.exported == [0.2, 0.6]
    assert task.network.weight.isfinite().all()


def test_an_earlier_run_is_not_overwritten(settings):
    (settings.out / "checkpoint.pt").write_text("hours of work")
    with pytest.raises(TrainingError, match="--resume"):
        Run(LineFit(), settings)
    with pytest.raises(TrainingError, match="damaged"):
        Run(LineFit(), replace(settings, resume=True))
