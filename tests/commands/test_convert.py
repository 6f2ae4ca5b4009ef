import json

import pytest
from django.core.management import CommandError, call_command

from benchmarks.sites import LocalSite
from tests.citations.samples import MEDLINE, RIS, TITLES, entries


@pytest.fixture
def convert(tmp_path, capsysbinary):
    def run(*contents, to):
        paths = [tmp_path / f"export{number}.txt" for number in range(1, len(contents) + 1)]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content, encoding="utf-8")
        call_command("convert", *map(str, paths), "--to", to)
        return capsysbinary.readouterr()

    return run


def test_files_of_several_formats_become_json_lines_in_order(convert):
    lines = [json.loads(line) for line in convert(RIS, MEDLINE, to="jsonl").out.splitlines()]
    assert [line["title"] for line in lines] == TITLES * 2
    assert [(line["year"], line["doi"]) for line in lines[2:]] == [
        (2019, "10.5555/jst.2019.101"),
        (2021, None),
    ]


@pytest.mark.parametrize("to", ["ris", "csv", "xlsx", "bibtex"])
def test_the_records_and_their_labels_survive(convert, to):
    found = entries(convert("title,label\nHoney,1\nZinc,\nSaline,0\n", to=to).out)
    assert [(r.title, r.labels.get("")) for r in found] == [
        ("Honey", "include"),
        ("Zinc", None),
        ("Saline", "exclude"),
    ]


def test_a_skipped_entry_is_listed_on_standard_error(convert):
    out, err = convert(f"TY  - JOUR\nVL  - 3\nER  - \n{RIS}", to="jsonl")
    assert len(out.splitlines()) == 2
    assert err.startswith(b"Skipped in export1.txt, line 1. It has no title")


def test_a_file_that_cannot_be_read_leaves_no_output(convert, capsysbinary):
    with pytest.raises(CommandError, match=r"export1\.txt cannot be read: it is a PDF"):
        convert("%PDF-1.7", to="csv")
    assert capsysbinary.readouterr().out == b""


def test_a_missing_file_gets_one_line_before_any_output(tmp_path):
    (tmp_path / "a.ris").write_text(RIS, encoding="utf-8")
    done = LocalSite(tmp_path).run("convert", str(tmp_path / "a.ris"), "missing.ris", "--to", "ris")
    assert (done.returncode, done.stdout) == (1, "")
    [line] = done.stderr.splitlines()
    assert "missing.ris" in line
