import random

import pytest

from models_ml.ctrl.views import (
    THESIS_AUGMENTATIONS,
    SentenceSample,
    sample_anchors,
    split_sentences,
    view_of,
)
from models_ml.documents import Document
from tests.models_ml.ctrl.made_up import abstracts

pytestmark = pytest.mark.standalone

SENTENCES = [f"Finding number {number} was recorded." for number in range(10)]
ABSTRACT = " ".join(SENTENCES)


def test_abbreviations_decimals_and_line_breaks_end_no_sentence():
    text = "Smith et al. gave 2.5 mg (e.g. at night) to\nadults. Sleep improved (p < 0.05)."
    text += " 睡眠改善。没有副作用。"
    assert split_sentences(text) == [
        "Smith et al. gave 2.5 mg (e.g. at night) to adults.",
        "Sleep improved (p < 0.05).",
        "睡眠改善。",
        "没有副作用。",
    ]


def test_the_five_views_keep_their_share_of_the_sentences_and_only_the_last_is_shuffled():
    views = [split_sentences(view_of(Document("", ABSTRACT), way).abstract) for way in THESIS_AUGMENTATIONS]
    assert [len(set(view) & set(SENTENCES)) for view in views] == [5, 6, 7, 8, 7]
    assert [view == sorted(view) for view in views] == [True, True, True, True, False]


def test_a_view_is_the_same_each_time_and_keeps_the_title():
    first, second = (view_of(Document("A trial", ABSTRACT), SentenceSample(0.5)) for _ in range(2))
    assert first == second
    assert first.title == "A trial"


@pytest.mark.parametrize(("count", "kept"), [(0, 0), (1, 1), (2, 1), (3, 2)])
def test_a_view_of_a_short_abstract_drops_a_sentence_where_it_can(count, kept):
    view = SentenceSample(0.8)(" ".join(SENTENCES[:count]), random.Random(0))
    assert len(split_sentences(view)) == kept


def test_anchors_are_distinct_have_two_sentences_and_do_not_depend_on_the_order_of_the_input():
    usable = abstracts(12)
    documents = [*usable, usable[0], Document("No abstract"), Document("Short", SENTENCES[0])]
    assert sorted(sample_anchors(documents, 100), key=usable.index) == usable
    assert sample_anchors(documents, 5) == sample_anchors(documents[::-1], 5)
    assert len(sample_anchors(documents, 5)) == 5
