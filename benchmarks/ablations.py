"""The experiments of McNamee et al. 2017 on our reviews: average precision over five folds.

python -m benchmarks.ablations
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.reviews import Review, load_review, topic_facets
from models_ml.blocks import Block, CombinationBlock, FacetBlock, WordBlock
from models_ml.corpus import Corpus
from models_ml.evaluation import split
from models_ml.facets import Facet
from models_ml.learning import Labels
from models_ml.rankers.mcnamee import McNamee, paper_blocks

BIASES = (1, 2, 5, 10, 20, 50)
STRIPPED_SHARE = 0.25  # of the paper's records, this share had no abstract


@dataclass(frozen=True)
class Corpora:
    whole: Corpus
    without_keywords: Corpus
    without_abstracts: Corpus
    partly_stripped: Corpus

    @classmethod
    def of(cls, review: Review, facets: list[Facet]) -> "Corpora":
        documents = review.documents
        brief = [replace(document, abstract="") for document in documents]
        stripped = np.random.default_rng(0).random(len(documents)) < STRIPPED_SHARE
        versions = (
            documents,
            [replace(document, keywords="") for document in documents],
            brief,
            [(brief if strip else documents)[row] for row, strip in enumerate(stripped)],
        )
        return cls(*(Corpus.from_documents(version, facets=facets) for version in versions))


def _experiments(corpora: Corpora, training: Labels) -> Iterator[tuple[str, str, np.ndarray]]:
    """The table, the row, and every record's score. A table's first row is its baseline."""

    def one_model(corpus: Corpus, blocks: dict[Block, float], ranker: McNamee) -> np.ndarray:
        return corpus.per_row(ranker.train(corpus, training, blocks).score)

    def field(corpus: Corpus, name: str) -> np.ndarray:
        return one_model(corpus, {corpus.derived(WordBlock, name, False): 1.0}, paper)

    def only(*kinds: type) -> np.ndarray:
        chosen = {block: share for block, share in blocks.items() if isinstance(block, kinds)}
        return one_model(whole, chosen, paper)

    paper, whole = McNamee(), corpora.whole
    blocks = paper_blocks(whole, with_abstracts=True)
    words = only(WordBlock)
    yield "Fields", "title", field(whole, "title")
    yield "Fields", "title, abstract", field(corpora.without_keywords, "text")
    yield "Fields", "title, abstract, keywords", field(whole, "text")
    yield "Fields", "the same, and the title apart", words
    yield "Facets", "none", words
    yield "Facets", "presence", only(WordBlock, FacetBlock)
    yield "Facets", "presence and cross-products", only(WordBlock, FacetBlock, CombinationBlock)
    for bias in BIASES:
        yield "Recall bias", f"j = {bias}", one_model(whole, blocks, McNamee(bias))
    pair = paper.fit(whole, training, None)
    for name, model in (("model trained with abstracts", pair.full), ("model trained without", pair.brief)):
        yield "Every test abstract removed", name, corpora.without_abstracts.per_row(model.score)
    pair = paper.fit(corpora.partly_stripped, training, None)
    for name, score in (("one model", pair.full.score), ("two models, one list", pair.score)):
        yield "A quarter of all abstracts removed", name, corpora.partly_stripped.per_row(score)


def _measure(review: Review, facets: list[Facet]) -> dict[tuple[str, str], float]:
    corpora, folds = Corpora.of(review, facets), defaultdict(list)
    for training, test in split(Labels(np.arange(len(review.included)), review.included)):
        for table, row, scores in _experiments(corpora, training):
            folds[table, row].append(average_precision_score(test.included, scores[test.rows]))
    return {key: float(np.mean(values)) for key, values in folds.items()}


def main() -> None:
    results = [_measure(load_review(name), facets) for name, facets in topic_facets().items()]
    baselines: dict[str, np.ndarray] = {}
    print(f"Mean average precision over {len(results)} reviews")
    for table, row in results[0]:
        values = np.array([result[table, row] for result in results])
        if table not in baselines:
            baselines[table] = values
            print(f"\n{table}\n  {row:32} {values.mean():.3f}")
        else:
            change, better = values.mean() / baselines[table].mean() - 1, (values > baselines[table]).sum()
            print(f"  {row:32} {values.mean():.3f} {change:+7.1%}   higher on {better}")


if __name__ == "__main__":
    main()
