import pytest
import torch
from tiny import KINDS, tiny_model, tiny_model_folder, warble
from transformers import AutoModel

from aphascope.engine.models.device import EXACT_CPU
from aphascope.engine.models.listening import listen
from aphascope.engine.models.model import Model
from aphascope.engine.problems import Problem


@pytest.mark.parametrize(("family", "large"), KINDS)
def test_the_split_backbone_equals_the_stock_one(tmp_path, family, large):
    backbone = tiny_model(tmp_path, family, large).backbone
    waves = torch.tensor(warble())[None]
    stock = AutoModel.from_pretrained(tmp_path / "backbone").eval()(torch.nn.functional.pad(waves, (40, 40)))
    assert torch.allclose(backbone.encode(backbone.convolve(waves))[-1], stock.last_hidden_state, atol=2e-3)


def test_aqformer_ignores_padding_and_film_commutes_with_the_mean(tmp_path):
    head, features, aq = tiny_model(tmp_path).aqformer, torch.randn(1, 30, 32), torch.tensor([40.0])
    alone = head(features[:, :20], aq)
    assert torch.allclose(head(features, aq, torch.arange(30)[None] < 20), alone, atol=1e-5)
    gamma, beta = head.film((aq[:, None] - 70) / 25).chunk(2, dim=1)
    as_drawn = head.classifier((head.refine(features[:, :20]) * (1 + gamma) + beta).mean(dim=1))
    assert torch.allclose(as_drawn, alone, atol=1e-5)


def test_probabilities_follow_the_aq_with_no_new_pass(tmp_path):
    model = tiny_model(tmp_path)
    heard = listen(model, warble())
    logits = model.aqformer(model.backbone.encode(heard.convolved[None])[-1], torch.tensor([37.3]))
    expected = dict(zip((*model.config.words, None), logits.softmax(dim=1)[0].tolist(), strict=True))
    assert dict(heard.prediction.ranked(37.3)) == pytest.approx(expected, abs=1e-4)
    assert heard.prediction.ranked(None) == heard.prediction.ranked(93.8) != heard.prediction.ranked(20)


def test_a_model_refuses_another_backbone(tmp_path):
    folder = tiny_model_folder(tmp_path)
    Model.load(folder, EXACT_CPU)
    tiny_model(tmp_path, seed=1)
    with pytest.raises(Problem, match="not the weights that the model needs"):
        Model.load(folder, EXACT_CPU)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("model/heads.safetensors", "missing or damaged"),
        ("model/config.json", "not the configuration"),
        ("backbone/model.safetensors", "incomplete or damaged"),
    ],
)
def test_a_damaged_file_is_named(tmp_path, file, message):
    folder = tiny_model_folder(tmp_path)
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:100])
    with pytest.raises(Problem, match=message):
        Model.load(folder, EXACT_CPU)


def test_a_filter_that_passes_almost_nothing_is_normalised_as_in_the_stock_backbone(tmp_path):
    layer = (backbone := tiny_model(tmp_path).backbone).convolutions[0]
    layer.conv.weight[:, 0, :5] = torch.linspace(1, 9, 24)[:, None] * torch.tensor([1, -4, 6, -4, 1])
    layer.conv.weight[:, 0, 5:] = 0
    hum = (torch.sin(torch.arange(16000) * 0.05) * torch.hann_window(16000) * 2.3)[None]
    stock = torch.nn.functional.pad(hum, (40, 40))[:, None]
    for each in backbone.convolutions:
        stock = each(stock)
    assert torch.allclose(backbone.convolve(hum), stock.mT, atol=0.02)
