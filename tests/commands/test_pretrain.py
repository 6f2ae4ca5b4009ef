import csv
import io

import pytest
from django.core.management import CommandError, call_command

from models_ml.catalog import RECIPES
from models_ml.ctrl.representation import Representation
from tests.cast import csv_file
from tests.models_ml.ctrl.made_up import records, train_briefly, word_count_encoder

pytestmark = pytest.mark.standalone


@pytest.fixture(autouse=True)
def folder(tmp_path, settings, monkeypatch):
    settings.CITESIFT_PRETRAINED = tmp_path / "pretrained"
    monkeypatch.setattr("citesift.management.training.load_encoder", lambda *_: word_count_encoder(tmp_path))
    train_briefly(monkeypatch)
    monkeypatch.chdir(tmp_path)
    labelled = [row | {"label": int(number % 5 == 0)} for number, row in enumerate(records(50))]
    for name, rows in {"one.csv": labelled, "two.csv": records(10, first=50)}.items():
        (tmp_path / name).write_bytes(csv_file(rows).read())
    return tmp_path


def run(line):
    out = io.StringIO()
    call_command(*line.split(), stdout=out)
    return out.getvalue()


def test_the_saved_model_describes_its_encoder_and_corpus(folder):
    said = run("pretrain one.csv two.csv --encoder counts --sample 40 --margin 1")
    made = Representation.load(folder / "pretrained" / "ctrl.safetensors").description
    assert (made.encoder, made.corpus, made.citations) == ("counts", ["one.csv", "two.csv"], 60)
    assert (made.abstracts_sampled, made.margin) == (40, 1)
    assert "Trained on 40 abstracts" in said


def test_word_vectors_come_from_a_file_and_out_leaves_the_server_alone(folder):
    (folder / "words.vec").write_text("3 2\nsleep 1 0\nriver 0 3\nwheat 1 1\n")
    run("pretrain one.csv --ranker fasttext-ae --word-vectors words.vec --out model.safetensors")
    model = Representation.load(folder / "model.safetensors")
    assert (model.description.ranker, model.network.width) == ("fasttext-ae", 2)
    assert not (folder / "pretrained").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("one.csv", "needs a sentence encoder"),
        ("two.csv --encoder counts", "at least 20 different abstracts"),
        ("one.csv absent.ris", "absent.ris"),
        ("one.csv --sample 3", "at least 20"),
        ("one.csv --margin nan", "from 0 to 4"),
        ("one.csv --word-vectors two.csv", "reads no word vectors"),
        ("one.csv --ranker fasttext --encoder counts", "needs no sentence encoder"),
        ("one.csv --ranker fasttext --word-vectors two.csv", "neither a fastText model"),
        ("one.csv --out one.csv", "it is an input"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause, folder):
    with pytest.raises(CommandError, match=cause):
        run(f"pretrain {arguments}")
    assert not (folder / "pretrained").exists()


@pytest.mark.parametrize("ranker", RECIPES)
def test_each_ranker_of_the_thesis_can_be_evaluated(ranker, folder):
    run(f"evaluate one.csv --ranker {ranker} --encoder counts --out out.csv")
    (line,) = csv.DictReader((folder / "out.csv").read_text().splitlines())
    assert float(line["auc"]) > 0.85


def test_simulate_starts_from_the_pretrained_model(folder):
    def order():
        run("simulate one.csv --ranker ctrl --encoder counts --question melatonin --out out.csv")
        return [(line["row"], line["label"]) for line in csv.DictReader((folder / "out.csv").open())]

    from_scratch = order()
    run("pretrain one.csv two.csv --encoder counts")
    assert order() != from_scratch
    assert [label for _, label in from_scratch[:25]].count("1") == 10
