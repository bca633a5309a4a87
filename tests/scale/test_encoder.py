import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel

from sameas.encoder import LARGE_VOCABULARY, CachedEncoder, convert
from sameas.engine.devices import choose_device, number_format
from sameas.settings import DEFAULT_MODEL
from sameas.text_cache import cached
from sameas_loaders.errors import SameasError

CPU = torch.device("cpu")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEAS_HOME", str(tmp_path))
    return tmp_path


def test_vectors_are_those_of_the_stock_pipeline(home):
    from sentence_transformers import SentenceTransformer

    texts = ["Lisbon", "東京タワー", "Москва", "Lisbon", "a name that goes on and on " * 100]
    expected = SentenceTransformer(DEFAULT_MODEL, device="cpu").encode(texts)
    assert (expected * CachedEncoder(DEFAULT_MODEL)(texts)).sum(1).min() > 0.995


def test_a_vector_does_not_depend_on_its_batch(tmp_path, monkeypatch):
    def vectors(home, *calls):
        monkeypatch.setenv("SAMEAS_HOME", str(tmp_path / home))
        return np.concatenate([CachedEncoder(DEFAULT_MODEL)(texts) for texts in calls])

    texts = [*(f"Route {number}" for number in range(10, 40)), "Rome", "Paris", "東京タワー"]
    parts = [texts[:1], texts[1:6], texts[6:31], texts[31:]]
    assert np.array_equal(vectors("together", texts), vectors("apart", *parts))


@pytest.mark.parametrize("kind", ["bert", "mpnet", "deberta-v2"])
def test_converted_models_compute_in_the_new_format_from_the_old_vocabulary(kind):
    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = AutoConfig.for_model(
        kind, vocab_size=LARGE_VOCABULARY, relative_attention=True, **shape
    )
    torch.manual_seed(0)
    model, tokens = AutoModel.from_config(config).eval(), torch.tensor([[5, 9, 7]])
    expected = model(tokens)[0]
    convert(model, torch.bfloat16)
    found = model(tokens)[0]
    assert found.dtype == torch.bfloat16
    assert model.get_input_embeddings().weight.dtype == torch.float32
    assert torch.allclose(found.float(), expected, atol=0.1)


@pytest.mark.parametrize(
    ("hardware", "limit", "expected"),
    [
        (True, "", torch.bfloat16),
        (True, "AVX512_CORE_BF16", torch.bfloat16),
        (True, "AVX2", torch.float32),
        (True, "avx512_core", torch.float32),
        (False, "", torch.float32),
    ],
)
def test_bfloat16_is_never_emulated(monkeypatch, hardware, limit, expected):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": hardware})
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", limit)
    assert number_format(CPU) == expected


def test_a_gpu_is_chosen_when_torch_reports_one(monkeypatch):
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    monkeypatch.setattr(torch.accelerator, "device_count", lambda: 2)
    chosen = [str(choose_device(name)) for name in ("auto", "cuda:1", "cpu")]
    assert chosen == ["cuda", "cuda:1", "cpu"]
    with pytest.raises(SameasError, match="Choose from auto, cuda, cuda:0, cuda:1, cpu"):
        choose_device("cuda:2")


@pytest.mark.parametrize("name", ["meta", "cuda:99", ""])
def test_a_device_that_cannot_compute_here_is_refused(name):
    with pytest.raises(SameasError, match="no device"):
        choose_device(name)


def upper_case(texts):
    return [[(text, text.upper().encode())] for text in texts]


def test_batches_that_were_done_before_a_failure_are_not_computed_again(home):
    def failing(texts):
        yield from upper_case(texts[:1])
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("vectors", "model", 1, ["a", "b"], failing)
    found = cached("vectors", "model", 1, ["b", "a"], lambda texts: [[(t, b"new") for t in texts]])
    assert found == {"a": b"A", "b": b"new"}


def test_a_model_folder_that_changed_has_a_cache_of_its_own(home):
    (folder := home / "model").mkdir()
    (folder / "weights").write_text("old")
    cached("vectors", str(folder), 1, ["a"], upper_case)
    (folder / "weights").write_text("trained again")
    assert cached("vectors", str(folder), 1, ["a"], lambda _: [[("a", b"new")]]) == {"a": b"new"}


def test_a_damaged_cache_is_named(home):
    cached("vectors", "model", 1, ["a"], upper_case)
    (file,) = home.glob("vectors/*.sqlite")
    file.write_bytes(np.arange(1000).tobytes())
    with pytest.raises(SameasError, match=f"{file.name} cannot be used.*safe to delete"):
        cached("vectors", "model", 1, ["a"], upper_case)
