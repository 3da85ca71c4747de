"""A real embedding model behind the loopback endpoint. Its 90 MB are fetched from Hugging Face on first use."""

from contextlib import contextmanager
from functools import cache

import pytest

from tests.support.model import ScriptedModel

MINILM = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256


@cache
def _load():
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    path = hf_hub_download(MINILM, "onnx/model.onnx")
    return tokenizer, onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def _embed(text):
    """The mean of the tokens' vectors, as the model was trained."""
    import numpy as np

    tokenizer, session = _load()
    ids = np.array([tokenizer.encode(text).ids])
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    mean = session.run(None, inputs)[0][0].mean(axis=0)
    return (mean / np.linalg.norm(mean)).tolist()


@contextmanager
def serving_minilm():
    """Gives the environment of an installation that uses it."""
    _load()
    server = ScriptedModel()
    server.vector = _embed
    try:
        yield {"AFTERWIT_EMBEDDING_MODEL": MINILM, "OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "unused"}
    finally:
        server.close()


@pytest.fixture
def minilm(afterwit, scripted_model):
    _load()
    scripted_model.vector = _embed
    afterwit.configure(embedding_model=MINILM)
