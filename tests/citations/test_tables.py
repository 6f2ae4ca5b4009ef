"""CSV, its kin and xlsx."""

import re
from datetime import datetime

import pytest

from benchmarks.costly_samples import handmade, inline
from citations.errors import ReadError, UnclearColumns
from citations.readers.layouts import Tables
from tests.citations.samples import CSV, ROWS, TITLES, TSV, entries, titles, unzipped, workbook, zipped


@pytest.mark.parametrize(
    "text",
    [
        CSV.replace('","', '";"'),
        CSV.replace('","', '"|"'),
        CSV.replace('","', '", "'),
        "sep=;\n" + CSV.replace('","', '";"'),
        'SEARCH QUERY,"honey AND (cough OR title)"\nExported on 1 March\n\n' + CSV,
        CSV.replace("\n", "\n,,,\n\n"),
        CSV.replace('"Title","Abstract"', '" TITLE ","abstract_note"'),
        CSV.replace('"2019"', '"2019.0"').replace('"2021"', '"01/02/2021"').replace('""', "NA"),
        "".join(f",{line}\n" for line in CSV.splitlines()),
        TSV.replace("\n", "\t\n").replace("Keywords\t", "Keywords"),
    ],
    ids=[
        *("semicolons", "bars", "spaces", "a separator line", "lines above", "empty rows", "other names"),
        *("other spellings", "an empty column", "rows longer than the header"),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(text):
    assert entries(text) == entries(CSV)


@pytest.mark.parametrize(
    "row",
    ['"Honey,One.,2019', 'Honey,"One.,2019', '"Honey" trial,One.,2019', '"A "honey" trial","One.",2019'],
)
@pytest.mark.parametrize("after", ["Saline,Two.,2020", '"Saline","Two, three.","2020"', 'Saline,Two 5",2020'])
def test_a_stray_quote_swallows_no_other_row(row, after):
    first, *rest = titles(f"title,abstract,year\n{row}\nZinc,Four.,2021\n{after}\nMenthol,Five.,2022\n")
    assert "honey" in first.lower()
    assert rest == ["Zinc", "Saline", "Menthol"]


def test_a_stray_quote_swallows_no_short_row():
    text = 'title,abstract,year\nHoney,"One.,2019\nZinc\nSaline,Two 5",2020\nMenthol,Five.,2022\n'
    assert titles(text)[-3:] == ["Zinc", "Saline", "Menthol"]


def test_all_lines_that_a_stray_quote_takes_along_are_named():
    assert titles('title,abstract,year,doi\nZinc,Four.,2021,\n"Honey,One.\nSaline,Two.\n') == [
        "Zinc",
        "skipped lines 3 to 4",
    ]


def test_a_cell_may_hold_lines_that_look_like_rows_or_ris():
    text = (
        'title,abstract,year\nHoney,"Aims, methods, results\nTY  - JOUR\nEnds, well.",2019\nZinc,Two.,2020\n'
    )
    first, second = entries(text)
    assert (first.abstract, second.title) == ("Aims, methods, results TY - JOUR Ends, well.", "Zinc")


@pytest.mark.parametrize("abstract", ["Aims, briefly.\nEnds, well.", "Aims.\nOf 1,000 most slept."])
@pytest.mark.parametrize(("column", "cell"), [("", ""), (",label", ",1")])
def test_the_commas_of_prose_do_not_split_a_cell_of_several_lines(abstract, column, cell):
    (record,) = entries(f'title,abstract{column}\nHoney,"{abstract}"{cell}\n')
    assert record.abstract == abstract.replace("\n", " ")


def test_a_row_with_too_many_cells_is_listed_and_not_read_shifted():
    assert titles("title,abstract,year\nHoney, a trial,One.,2019\nZinc,Two.,2020\n") == [
        "skipped line 2",
        "Zinc",
    ]


def test_a_row_that_begins_like_another_format_is_still_a_row():
    assert titles("title,abstract,year\nPMID- 1,One.,2019\n") == ["PMID- 1"]


def test_a_table_pasted_from_markdown_gains_no_row():
    assert entries(f"```csv\n{CSV}```\n") == entries(CSV)


def test_a_row_of_totals_is_listed():
    assert titles("title,label\nHoney,1\nTotal,1\n") == ["Honey", "skipped line 3"]


def test_joined_tables_each_follow_their_own_header():
    found = entries("title,abstract,year\nHoney,One.,2019\nYear,Title,Abstract\n2020,Zinc,Two.\n")
    assert [(r.title, r.abstract, r.year) for r in found] == [("Honey", "One.", 2019), ("Zinc", "Two.", 2020)]


def test_embases_fields_by_row_are_read():
    record = '"TITLE","{}"\n"AUTHOR NAMES","Müller A.","Okafor B."\n"ABSTRACT","One."\n"VOLUME","3"\n\n'
    first, second = entries(record.format("Honey") + record.format("Zinc"))
    assert (first.title, first.authors, second.title) == ("Honey", ["Müller A.", "Okafor B."], "Zinc")


def test_pubmeds_citation_column_gives_the_volume_issue_and_pages():
    (record,) = entries(
        "PMID,Title,Citation\n90000001,Honey,J Small Trials. 2019 Mar 4;12(3):101-9. doi: x.\n"
    )
    assert (record.volume, record.issue, record.pages) == ("12", "3", "101-9")


def test_unclear_columns_come_with_a_preview_and_can_be_mapped():
    text = "Paper,Gist,Year\nHoney,One.,2019\nZinc,Two.,2020\n"
    tables = Tables()
    with pytest.raises(UnclearColumns, match=r"\(Paper, Gist, Year\)"):
        entries(text, tables=tables)
    assert tables.found[0]["rows"] == [["Honey", "One.", "2019"], ["Zinc", "Two.", "2020"]]
    assert tables.found[0]["columns"] == {"year": [2]}
    assert titles(text, tables=Tables({"": {"title": 0, "abstract": 1}})) == ["Honey", "Zinc"]
    with pytest.raises(ReadError, match="not among the table's 3"):
        entries(text, tables=Tables({"": {"title": 3}}))


def test_two_column_names_are_not_run_together_into_a_known_one():
    with pytest.raises(UnclearColumns, match=r"\(a, b\)"):
        entries("a,b\nHoney,One.\nZinc,Two.\n")


def test_a_table_without_a_header_keeps_its_first_row():
    assert titles("Honey,One.,2019\nZinc,Two.,2020\n", tables=Tables({"": {"title": 0}})) == ["Honey", "Zinc"]


@pytest.mark.parametrize(
    ("cell", "verdict"),
    [("1", "include"), ("0.0", "exclude"), ("TRUE", "include"), (" Excluded", "exclude"), ("maybe", "maybe")],
)
def test_a_label_column_is_read_in_its_usual_spellings(cell, verdict):
    assert entries(f"title,label_included\nHoney,{cell}\n")[0].labels == {"": verdict}


@pytest.mark.parametrize("cell", ["", "-1", "2", "ask Ben"])
def test_any_other_label_is_no_decision(cell):
    assert entries(f"title,label\nHoney,{cell}\n")[0].labels == {}


@pytest.mark.parametrize(
    ("cell", "authors"),
    [
        ("Müller A, Okafor B.", ["Müller A", "Okafor B."]),
        ("Müller, A., Okafor, B.C.", ["Müller, A.", "Okafor, B.C."]),
        ("Müller, Anna and Okafor, Ben", ["Müller, Anna", "Okafor, Ben"]),
        ("['Müller, Anna', \"O'Kafor, Ben\"]", ["Müller, Anna", "O'Kafor, Ben"]),
        ("Müller, Anna", ["Müller, Anna"]),
    ],
)
def test_authors_in_one_cell_are_told_apart(cell, authors):
    assert entries(f"title\tauthors\nHoney\t{cell}\n")[0].authors == authors


def test_every_sheet_is_read_and_one_without_records_is_listed():
    found = entries(workbook(About=[["Searched in March"]], Embase=[["My search"], [], *ROWS], Scopus=ROWS))
    assert [entry.place for entry in found] == [
        *("sheet Embase, row 4", "sheet Embase, row 5", "sheet Scopus, row 2", "sheet Scopus, row 3"),
        "sheet About",
    ]


def test_a_workbooks_numbers_and_dates_are_read_as_they_were_typed():
    rows = [["title", "year", "pmid", "label", "pages"], ["Honey", datetime(2019, 3, 1), 9e7, True, 7.0]]
    (record,) = entries(workbook(Results=rows))
    assert (record.year, record.pmid, record.labels, record.pages) == (2019, "90000000", {"": "include"}, "7")


def test_a_workbooks_text_is_read_in_each_way_that_programs_store_it():
    strings = ["<r><t>Hon</t></r><r><t>ey_x005F_x0041_</t></r><rPh><t>hachimitsu</t></rPh>"]
    rows = [
        "".join(map(inline, ["title", "abstract", "year", "label"])),
        "<c t='s'><v>0</v></c><c t='str'><f>B1</f><v>It_x000D_helps.</v></c>"
        "<c t='d'><v>2019-03-01T00:00</v></c>",
        inline("Saline", "A3") + "<c r='D3' t='b'><v>0</v></c><c r='C3' t='e'><v>#N/A</v></c>",
    ]
    assert [(r.title, r.abstract, r.year, r.labels) for r in entries(handmade(rows, strings))] == [
        ("Honey_x0041_", "It helps.", 2019, {}),
        ("Saline", "", None, {"": "exclude"}),
    ]


def test_a_workbook_from_an_old_mac_counts_its_days_from_1904():
    members = unzipped(workbook(Results=[["title", "year"], ["Honey", datetime(2015, 3, 1)]]))
    members["xl/workbook.xml"] = re.sub(
        rb"<workbookPr[^>]*>", b'<workbookPr date1904="1"/>', members["xl/workbook.xml"]
    )
    assert entries(zipped(members))[0].year == 2019


def test_a_workbook_that_understates_its_size_loses_no_row():
    members = unzipped(workbook(Results=ROWS))
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet] = members[sheet].replace(b"<sheetViews>", b'<dimension ref="A1:A1"/><sheetViews>')
    assert b"A1:A1" in members[sheet]
    assert titles(zipped(members)) == TITLES


def test_a_workbooks_entities_are_not_expanded():
    members = unzipped(workbook(Results=ROWS))
    (name,) = (name for name, content in members.items() if b"Saline" in content)
    members[name] = b'<!DOCTYPE x [<!ENTITY a "expanded">]>' + members[name].replace(b"Saline", b"&a;")
    with pytest.raises(ReadError, match="workbook is damaged"):
        entries(zipped(members))
