import csv
from argparse import ArgumentParser
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management.base import CommandError
from tqdm import tqdm

from citations.formulas import guard
from citesift.management.file_command import FileCommand
from citesift.management.labelled_file import RankerChoice, add_ranker_arguments, check_output, read_labelled
from models_ml.documents import Document
from models_ml.evaluation import TooFewLabels, cross_validate, split
from models_ml.learning import Labels


class Command(FileCommand):
    help = "Cross-validate a ranker in five folds on fully labelled files, and write a line for each."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--out", required=True, type=Path, metavar="F.csv")
        add_ranker_arguments(parser)

    def handle(self, *args: Any, files: list[Path], out: Path, **options: Any) -> None:
        choice = RankerChoice(options, self.stderr)
        check_output(out, files)
        labelled = [self._read(path) for path in files]  # so that a bad file is refused before the slow part
        lines = [["file", "auc", "wss95", "average_precision"]]
        for path, (documents, labels) in zip(files, tqdm(labelled, disable=None, leave=False), strict=True):
            folds = cross_validate(choice.corpus(documents), labels, choice.ranker)
            means = np.mean([astuple(fold) for fold in folds], axis=0)
            lines.append([guard(str(path)), *(f"{mean:.4f}" for mean in means)])
        with out.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(lines)

    def _read(self, path: Path) -> tuple[list[Document], Labels]:
        file = read_labelled(path, self.stderr)
        labels = Labels(np.arange(len(file.included)), file.included)
        try:
            split(labels)
        except TooFewLabels as error:
            raise CommandError(f"{path.name} has too few labels. {error}") from error
        return file.documents, labels
