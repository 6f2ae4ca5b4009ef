"""The representations that are compared, all pretrained on one sample of the topics' abstracts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from benchmarks.ctrl.kept import kept_model
from benchmarks.ctrl.topics import all_abstracts, thesis_figures
from benchmarks.ctrl.word_level import WordDeletion, WordSwap
from benchmarks.reviews import default_encoder
from models_ml.catalog import DEFAULT_ENCODER, RECIPES
from models_ml.ctrl import MARGIN, PRETRAINING_SAMPLE, word_source
from models_ml.ctrl.adaptation import Trainer, encode_examples
from models_ml.ctrl.network import Autoencoder, TripletLoss
from models_ml.ctrl.representation import Description, Representation
from models_ml.ctrl.training import train
from models_ml.ctrl.views import THESIS_AUGMENTATIONS, Augmentation, SentenceSample, sample_anchors

UNTRAINED = "untrained network"
ABLATION_SAMPLE = 1000


@dataclass(frozen=True)
class Variant:
    augmentations: Sequence[Augmentation] = THESIS_AUGMENTATIONS
    margin: float = MARGIN
    sample: int = PRETRAINING_SAMPLE
    seed: int = 0


def _ablation(*augmentations: Augmentation) -> Variant:
    return Variant(augmentations, sample=ABLATION_SAMPLE)


_ORDERED, _SHUFFLED = SentenceSample(0.7), SentenceSample(0.7, shuffled=True)

MARGINS = {
    "ctrl" if margin == MARGIN else f"margin {margin:g}": Variant(margin=margin)
    for margin in sorted({0, 0.5, 1, 1.5, 2, MARGIN})
}
SHARES = {f"ordered {share:.0%}": _ablation(SentenceSample(share)) for share in (0.5, 0.6, 0.7, 0.8)}
ORDERS = {
    "ordered 70%": _ablation(_ORDERED),
    "shuffled 70%": _ablation(_SHUFFLED),
    "ordered and shuffled": _ablation(_ORDERED, _SHUFFLED),
}
WORD_LEVEL = "word deletion and swap"
OTHER_SEED = "ctrl, another seed"
VARIANTS = {
    **MARGINS,
    **SHARES,
    **ORDERS,
    WORD_LEVEL: _ablation(WordDeletion(0.1), WordSwap(0.1)),
    OTHER_SEED: Variant(seed=1),
}


@cache
def pretrained(name: str) -> Representation:
    """A ranker as `citesift pretrain` makes it, or a variant of `ctrl`."""
    return kept_model(name, lambda: _pretrain(name) if name in RECIPES else _vary(name))


def _pretrain(ranker: str) -> Representation:
    source = word_source(ranker)
    trainer = Trainer(ranker, default_encoder(), DEFAULT_ENCODER)
    return trainer.pretrain(all_abstracts(), list(thesis_figures()), pretrained(source) if source else None)


def _vary(name: str) -> Representation:
    variant = VARIANTS.get(name, Variant())
    anchors = sample_anchors(all_abstracts(), variant.sample)
    examples = encode_examples(anchors, variant.augmentations, default_encoder())
    network = Autoencoder(examples[:, 0].mean(axis=0), variant.seed)
    if name == UNTRAINED:
        return Representation(Description("ctrl", DEFAULT_ENCODER), network=network)
    trained = train(network, TripletLoss(variant.margin), examples, seed=variant.seed)
    return Representation(
        Description("ctrl", DEFAULT_ENCODER, epochs=trained.epochs), network=trained.network
    )
