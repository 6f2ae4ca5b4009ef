import sys

import numpy as np
import pytest

from models_ml.catalog import DEFAULT_ENCODER
from models_ml.documents import Document
from models_ml.encoders import (
    BATCH_SIZE,
    Encoder,
    EncoderUnavailable,
    load_encoder,
    load_plain_model,
    text_of,
)
from models_ml.vector_cache import VectorCache

pytestmark = pytest.mark.standalone

DOCUMENTS = [Document("x" * length) for length in range(1, BATCH_SIZE + 11)]


class Interrupted(Exception):
    pass


def length_encoder(folder, seen):
    def encode_texts(texts):
        seen.extend(texts)
        return np.array([[len(text), 1 / 3] for text in texts])

    return Encoder(encode_texts, VectorCache(folder / "vectors"))


def test_an_interrupted_run_resumes_where_it_stopped(tmp_path):
    def interrupt(done, total):
        raise Interrupted(f"{done} of {total}")

    seen = []
    with pytest.raises(Interrupted, match=f"{BATCH_SIZE} of {len(DOCUMENTS)}"):
        length_encoder(tmp_path, seen).encode(DOCUMENTS, interrupt)
    encoder = length_encoder(tmp_path, seen)
    assert encoder.cached(DOCUMENTS).sum() == BATCH_SIZE
    assert list(encoder.encode(DOCUMENTS)[:, 0]) == [len(document.title) for document in DOCUMENTS]
    assert len(seen) == len(DOCUMENTS)


def test_a_text_is_encoded_once_and_always_gives_the_same_vector(tmp_path):
    seen, documents = [], [Document("a b"), Document("a", "\nb ")]
    first, second = (length_encoder(tmp_path, seen).encode(documents) for _ in range(2))
    assert seen == ["a b"]
    assert (first == second).all()


def test_a_damaged_cache_is_rebuilt(tmp_path):
    (tmp_path / "vectors").write_bytes(b"not a database" * 100)
    encoder = length_encoder(tmp_path, [])
    assert encoder.encode(DOCUMENTS[:1])[0, 0] == 1
    assert encoder.cached(DOCUMENTS[:1]).all()


def test_without_torch_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(EncoderUnavailable, match=r"need torch.*citesift\[embeddings\]"):
        load_encoder(DEFAULT_ENCODER, tmp_path)


def test_a_folder_without_a_model_is_named_in_the_message(tmp_path):
    pytest.importorskip("sentence_transformers")
    (tmp_path / "empty").mkdir()
    with pytest.raises(EncoderUnavailable, match="empty could not be loaded"):
        load_encoder(str(tmp_path / "empty"), tmp_path / "cache")


def test_the_fast_path_gives_the_real_models_vectors(tmp_path):
    pytest.importorskip("sentence_transformers")
    from models_ml.quantised import QuantisedModel, cosines, export

    try:
        model = load_plain_model(DEFAULT_ENCODER).to("cpu")
    except EncoderUnavailable as error:
        pytest.skip(str(error))
    documents = [
        Document("Inhaled steroids in asthma", "We randomised 90 children to budesonide or placebo. " * 60),
        Document("Érosion des sols agricoles"),
        Document("儿童糖尿病"),
        Document("Editorial"),
    ]
    texts = list(map(text_of, documents))
    expected = model.encode(texts)
    export(model, tmp_path / "model.onnx")
    assert cosines(QuantisedModel(tmp_path / "model.onnx").encode(texts), expected).min() >= 0.99
