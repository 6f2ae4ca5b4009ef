import numpy as np
import pytest

from models_ml.blocks import WordBlock
from models_ml.corpus import Corpus, ShardFeatures
from models_ml.counts import Counts
from models_ml.documents import Document
from models_ml.features import count_holders, count_words
from models_ml.learning import Labels, learn
from models_ml.rankers.hybrid import Hybrid
from models_ml.statistics import KeptStatistics


@pytest.mark.parametrize("is_old_file_gone", [False, True])
def test_kept_counts_follow_the_shards_and_read_only_those_that_changed(
    tmp_path, monkeypatch, is_old_file_gone
):
    files = {count_words([Document(f"common word{n} common")] * (n + 1)): tmp_path / str(n) for n in range(8)}
    for words, path in files.items():
        words.save(path)
    shards = list(files)
    KeptStatistics(tmp_path / "kept", {words: files[words] for words in shards[:6]}).holders("text")
    left = files.pop(shards[0])
    if is_old_file_gone:
        left.unlink()
    expected, read, add = count_holders(files, "text"), [], Counts.add_holders
    monkeypatch.setattr(Counts, "add_holders", lambda *arguments: read.append(add(*arguments)))
    for _ in range(2):
        assert np.array_equal(KeptStatistics(tmp_path / "kept", files).holders("text"), expected)
    assert len(read) == (7 if is_old_file_gone else 3)


class Growing:
    """A review on five subjects, which is ranked by a new process each time."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.files, self.placed = folder, {}, []
        self.random = np.random.default_rng(0)
        projector = WordBlock.projector

        def counting(*arguments):
            project = projector(*arguments)
            return lambda shard: self.placed.append(len(shard)) or project(shard)

        monkeypatch.setattr(WordBlock, "projector", counting)

    def add(self, size):
        texts = (" ".join(f"w{n % 5 * 30 + w}" for w in self.random.integers(0, 60, 25)) for n in range(size))
        self.files[count_words([Document(text) for text in texts])] = self.folder / str(len(self.files))

    def scores(self, kept=True):
        self.placed.clear()
        statistics = KeptStatistics(self.folder / "kept", self.files) if kept else None
        corpus = Corpus([ShardFeatures(words) for words in self.files], statistics)
        return learn(corpus, Labels(np.arange(20), np.arange(20) % 5 == 0), Hybrid(uses_vectors=False)).scores


@pytest.fixture
def review(tmp_path, monkeypatch):
    review = Growing(tmp_path, monkeypatch)
    review.add(200)
    review.add(300)
    return review


def test_a_restart_ranks_alike_and_places_no_row_again_but_for_a_damaged_file(review):
    afresh = review.scores(kept=False)
    assert np.allclose(review.scores(), afresh, atol=1e-6)
    assert np.allclose(review.scores(), afresh, atol=1e-6) and review.placed == []
    next(review.folder.glob("kept/by-size/*~1~coordinates-*")).write_bytes(b"")
    assert np.allclose(review.scores(), afresh, atol=1e-6) and review.placed == [300]


def test_a_small_import_joins_the_topics_and_a_larger_one_renews_them(review):
    review.scores()
    review.add(20)
    kept = review.scores()
    assert review.placed == [20]
    assert np.corrcoef(kept, review.scores(kept=False))[0, 1] > 0.995
    review.add(10)
    kept = review.scores()
    assert review.placed == [200, 300, 20, 10]
    assert np.allclose(kept, review.scores(kept=False), atol=1e-6)
    assert len(list(review.folder.glob("kept/by-size/*coordinates*"))) == 4
