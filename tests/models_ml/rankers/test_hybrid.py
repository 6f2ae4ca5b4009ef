import numpy as np
import pytest

from models_ml.corpus import Corpus
from models_ml.documents import Document
from models_ml.facets import Facet
from models_ml.learning import Labels, Question, learn
from models_ml.rankers import make_ranker
from tests.models_ml.synthetic import FIRST_HALF, INCLUDED, SIZE, documents_with, unread_auc

HYBRID, WORDS = make_ranker("hybrid"), make_ranker("words")


@pytest.mark.parametrize(
    ("field", "of_included", "of_excluded"),
    [
        ("title", "asthma", "soil"),
        ("abstract", "asthma", "soil"),
        ("keywords", "Asthma; Child", "Soil; Farms"),
        ("authors", "Okafor, N.", "Lindqvist, P."),
        ("year", 2020, 1990),
    ],
)
def test_any_one_field_is_enough_to_learn_from(field, of_included, of_excluded):
    documents = documents_with(lambda row, included: {field: of_included if included else of_excluded})
    assert unread_auc(Corpus.from_documents(documents), WORDS) > 0.85


def test_vectors_join_the_hybrid_and_never_the_ranker_of_words():
    vectors = (np.random.default_rng(0).normal(size=(SIZE, 8)) + 2 * INCLUDED[:, None]).astype(np.float32)
    with_vectors, without = (Corpus.from_documents(documents_with(), each) for each in (vectors, None))
    assert unread_auc(with_vectors, HYBRID) > 0.95
    assert unread_auc(with_vectors, WORDS) == unread_auc(without, HYBRID) < 0.7
    assert learn(with_vectors, FIRST_HALF, HYBRID).used_vectors
    assert not learn(without, FIRST_HALF, HYBRID).used_vectors


def test_a_facet_links_terms_that_no_label_has_shown():
    documents = documents_with(lambda row, included: {"title": f"{'drug' if included else 'crop'}{row}"})
    plain, faceted = (
        Corpus.from_documents(documents, None, each) for each in ([], [Facet("Drug", ("drug*",))])
    )
    assert unread_auc(faceted, HYBRID) > unread_auc(plain, HYBRID) + 0.2


def test_the_question_still_counts_once_there_are_labels_but_fades():
    corpus = Corpus.from_documents([*documents_with(), Document("Asthma in children")])

    def lift(count):
        labels = Labels(np.arange(count), INCLUDED[:count])
        scores = [learn(corpus, labels, HYBRID, each).scores[-1] for each in (Question("asthma"), None)]
        return scores[0] - scores[1]

    assert lift(2) > 10 * lift(SIZE) > 0
