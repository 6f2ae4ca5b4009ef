import numpy as np
import pytest
from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model

from models_ml.ctrl import Unusable, model_file
from models_ml.ctrl.adaptation import Trainer
from models_ml.ctrl.representation import Description, Representation, find_pretrained, from_word_file
from models_ml.documents import Document
from tests.models_ml.ctrl.made_up import abstracts

pytestmark = pytest.mark.standalone


def test_a_saved_model_gives_the_same_vectors_also_for_unseen_words_and_empty_citations(tmp_path):
    model = Trainer("ctrl-fasttext").pretrain(abstracts(30), ["one.ris"])
    model.save(tmp_path / "model.safetensors")
    loaded = Representation.load(tmp_path / "model.safetensors")
    documents = [*abstracts(3), Document("Melatonergic"), Document("")]
    assert loaded.description == model.description
    assert np.array_equal(loaded.encode(documents, None), model.encode(documents, None))
    assert loaded.words.encode(documents).any(axis=1).tolist() == [True, True, True, True, False]
    assert loaded.memory.shape == (30, 6, 100)


def test_a_citations_vector_is_the_mean_of_the_words_that_a_vec_file_has(tmp_path):
    (tmp_path / "words.vec").write_text("2 2\nsleep 1 0\nriver 0 3\n")
    from_word_file(tmp_path / "words.vec").save(tmp_path / "saved")
    vectors = Representation.load(tmp_path / "saved").encode([Document("Sleep", "by a river")], None)
    assert vectors.tolist() == [[0.5, 1.5]]


def test_a_fasttext_model_file_keeps_its_pieces_of_words(tmp_path):
    model = FastText([["sleep", "river"]], vector_size=4, min_count=1, bucket=50)
    save_facebook_model(model, str(tmp_path / "words.bin"))
    from_word_file(tmp_path / "words.bin").save(tmp_path / "saved")
    vectors = Representation.load(tmp_path / "saved").encode([Document("sleep"), Document("sleepy")], None)
    assert np.allclose(vectors, model.wv[["sleep", "sleepy"]])


def test_a_pretrained_model_serves_only_the_encoder_that_it_was_trained_on(tmp_path):
    Representation(Description("ctrl", "one encoder")).save(model_file(tmp_path, "ctrl"))
    assert find_pretrained(tmp_path, "ctrl", "one encoder").description.ranker == "ctrl"
    assert find_pretrained(tmp_path, "ctrl", "another") is None
    assert find_pretrained(tmp_path, "sbert-ae", "one encoder") is None


def test_a_damaged_or_misnamed_pretrained_model_is_refused(tmp_path):
    Representation(Description("ctrl", "encoder")).save(model_file(tmp_path, "sbert-ae"))
    model_file(tmp_path, "ctrl").write_bytes(model_file(tmp_path, "sbert-ae").read_bytes()[:40])
    for ranker in ("ctrl", "sbert-ae"):
        with pytest.raises(Unusable, match="run citesift pretrain again"):
            find_pretrained(tmp_path, ranker, "encoder")
