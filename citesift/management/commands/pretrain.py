from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from citations.errors import ReadError
from citations.record import Record
from citesift.management.file_command import FileCommand
from citesift.management.labelled_file import check_output
from citesift.management.reading import read_files
from citesift.management.training import required_encoder, stage_bar
from models_ml.catalog import RECIPES
from models_ml.ctrl import FEWEST_ANCHORS, MARGIN, PRETRAINING_SAMPLE, Unusable, model_file, require_libraries
from models_ml.documents import Document

MAX_MARGIN = 4


class Command(FileCommand):
    help = (
        "Train CTRL-Screener on citations from many topics. No labels are needed. "
        "Every review on this server that chooses the ranker starts from the result."
    )
    expected_errors = (ReadError, Unusable)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        trainable = [name for name, recipe in RECIPES.items() if recipe.needs_training]
        parser.add_argument("--ranker", choices=trainable, default="ctrl")
        parser.add_argument(
            "--encoder",
            metavar="NAME",
            help="a sentence encoder by hub name or folder (default: CITESIFT_ENCODER)",
        )
        parser.add_argument(
            "--word-vectors",
            type=Path,
            metavar="FILE",
            help="a fastText model (.bin) or word vectors (.vec), in place of training fastText",
        )
        parser.add_argument(
            "--sample",
            type=int,
            default=PRETRAINING_SAMPLE,
            metavar="N",
            help="how many abstracts the autoencoder trains on (default: %(default)s)",
        )
        parser.add_argument(
            "--margin", type=float, default=MARGIN, help="of the triplet loss (default: %(default)g)"
        )
        parser.add_argument(
            "--out",
            type=Path,
            metavar="F.safetensors",
            help="save the model here, and leave this server's reviews as they are",
        )

    def handle(self, *args: Any, files: list[Path], ranker: str, out: Path | None, **options: Any) -> None:
        _check_options(ranker, options)
        if out:
            check_output(out, [*files, *filter(None, [options["word_vectors"]])])
        require_libraries(ranker)
        from models_ml.ctrl.adaptation import Trainer
        from models_ml.ctrl.representation import from_word_file

        records = (entry for entry in read_files(files, self.stderr) if isinstance(entry, Record))
        documents = [Document(record.title, record.abstract) for record in records]
        start = from_word_file(options["word_vectors"]) if options["word_vectors"] else None
        name = options["encoder"] or settings.CITESIFT_ENCODER
        with stage_bar() as progress:
            model = Trainer(ranker, required_encoder(ranker, name), name, progress).pretrain(
                documents, [path.name for path in files], start, options["sample"], options["margin"]
            )
        out = out or model_file(settings.CITESIFT_PRETRAINED, ranker)
        model.save(out)
        made = model.description
        self.stdout.write(f"Read {made.citations:,} citations. Base vectors: {made.encoder}.")
        if model.network:
            self.stdout.write(
                f"Trained on {made.abstracts_sampled:,} abstracts for {made.epochs} epochs at a learning "
                f"rate of {made.learning_rate:.2g}. Held-out loss: {made.held_out_loss:.3f}."
            )
        self.stdout.write(f"Saved {out}")


def _check_options(ranker: str, options: dict[str, Any]) -> None:
    if options["sample"] < FEWEST_ANCHORS:
        raise CommandError(f"--sample is at least {FEWEST_ANCHORS}, not {options['sample']}.")
    if not 0 <= options["margin"] <= MAX_MARGIN:
        raise CommandError(f"--margin is a number from 0 to {MAX_MARGIN}, not {options['margin']:g}.")
    if options["word_vectors"] and RECIPES[ranker].base != "words":
        raise CommandError(
            f"{ranker} reads no word vectors. Choose --ranker ctrl-fasttext, or drop the flag."
        )
    if options["encoder"] and RECIPES[ranker].base != "sentences":
        raise CommandError(f"{ranker} needs no sentence encoder. Choose --ranker ctrl, or drop --encoder.")
