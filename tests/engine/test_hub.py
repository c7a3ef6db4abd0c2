import pytest

from aphascope.engine.hub import PublicModel, offline_folder
from aphascope.engine.problems import Problem


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def refuse(*args, **kwargs):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    monkeypatch.delenv("APHASCOPE_MODELS", raising=False)


def test_a_model_that_cannot_be_had_says_where_to_put_it_and_is_then_found_there():
    model, folder = PublicModel("example/backbone"), offline_folder("example/backbone")
    with pytest.raises(Problem, match="could not be downloaded") as problem:
        model.fetch()
    assert str(folder) in str(problem.value)
    folder.mkdir(parents=True)
    (folder / "config.json").touch()
    assert model.find() is None
    (folder / "pytorch_model.bin").touch()
    assert model.fetch() == folder


def test_a_missing_folder_is_not_sought_on_the_hub(tmp_path):
    with pytest.raises(Problem, match="no model here"):
        PublicModel(str(tmp_path / "gone")).fetch()
