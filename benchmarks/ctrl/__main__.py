"""The CTRL-Screener thesis, reproduced. A run that is stopped goes on where it was.

python -m benchmarks.ctrl [--only TABLE]... [--fresh] [--check]
"""

import argparse
import shutil
import sys
from collections.abc import Iterator

from benchmarks.ctrl.folds import five_fold
from benchmarks.ctrl.kept import FOLDER
from benchmarks.ctrl.tables import TABLES
from benchmarks.ctrl.triplets import on_held_out
from benchmarks.ctrl.variants import UNTRAINED


def _targets() -> Iterator[tuple[str, bool]]:
    for name, (least_auc, least_wss) in {"ctrl": (0.76, 0.23), "hybrid": (0.86, 0.36)}.items():
        auc, wss = five_fold(name).mean(axis=0)
        yield f"{name}: AUC {auc:.3f} (target: at least {least_auc})", auc >= least_auc
        yield f"{name}: WSS@95 {wss:.3f} (target: at least {least_wss})", wss >= least_wss
    figures = on_held_out()
    violations, _, cosine, dimensions = figures["ctrl"]
    for other in ("base vectors", UNTRAINED):
        yield f"Fewer violations than the {other}", violations < figures[other][0]
    yield "No collapse: a mean cosine under 0.5, and over 20 dimensions", cosine < 0.5 and dimensions > 20


def main() -> None:
    tables = {table.__name__: table for table in TABLES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=tables, help="this table, and no targets")
    parser.add_argument("--fresh", action="store_true", help="train and measure again; encodings are kept")
    parser.add_argument("--check", action="store_true", help="fail if a target is missed")
    arguments = parser.parse_args()
    if arguments.fresh and FOLDER.exists():
        shutil.rmtree(FOLDER)
    for name in arguments.only or tables:
        print(f"## {tables[name].__doc__}\n\n{tables[name]()}\n", flush=True)
    if arguments.check or not arguments.only:
        targets = dict(_targets())
        print(*(f"{line}: {'met' if met else 'MISSED'}" for line, met in targets.items()), sep="\n")
        if arguments.check and not all(targets.values()):
            sys.exit(1)


if __name__ == "__main__":
    main()
