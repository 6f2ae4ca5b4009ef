import pytest
from django.core.management import CommandError, call_command

from tests.citations.samples import MEDLINE, RIS


@pytest.fixture
def export(tmp_path):
    path = tmp_path / "embase.ris"
    path.write_text(RIS, encoding="utf-8")
    return path


def test_rows_run_on_through_the_files_and_a_skipped_entry_keeps_its_row(export, tmp_path, capsys):
    second, out = tmp_path / "pubmed.nbib", tmp_path / "out.csv"
    second.write_text("OWN - NLM\n\nPMID- x\n\n" + MEDLINE.split("\n\n")[0], encoding="utf-8")
    call_command("dedupe", str(export), str(second), "--out", str(out))
    assert out.read_text() == "row,cluster\n1,1\n2,2\n3,3\n4,1\n"
    printed = capsys.readouterr()
    assert "Rows: 4. Duplicates merged: 1." in printed.out
    assert "Skipped in pubmed.nbib, line 1." in printed.err


def test_an_input_is_never_overwritten(export):
    with pytest.raises(CommandError, match="one of the input files"):
        call_command("dedupe", str(export), "--out", str(export))
    assert export.read_text(encoding="utf-8") == RIS


def test_a_file_that_cannot_be_read_leaves_the_last_result_alone(export, tmp_path):
    out = tmp_path / "out.csv"
    out.write_text("earlier")
    export.write_text("")
    with pytest.raises(CommandError, match="it is empty"):
        call_command("dedupe", str(export), "--out", str(out))
    assert out.read_text() == "earlier"


def test_an_output_folder_that_is_missing_is_named(export, tmp_path):
    with pytest.raises(CommandError, match="nowhere"):
        call_command("dedupe", str(export), "--out", str(tmp_path / "nowhere" / "out.csv"))
