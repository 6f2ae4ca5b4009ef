"""RIS, MEDLINE, Web of Science and EndNote text."""

import pytest

from tests.citations.samples import (
    BIBTEX,
    ENDNOTE_TEXT,
    MEDLINE,
    RIS,
    TITLES,
    WEB_OF_SCIENCE,
    entries,
    titles,
)


def ris(*lines):
    (record,) = entries("\n".join(["TY  - JOUR", "TI  - Honey", *lines, "ER  - "]))
    return record


def test_titles_and_abstracts_may_change_tags_within_a_file():
    assert entries(RIS.replace("TI  -", "T1  -", 1).replace("AB  - Rins", "N2  - Rins")) == entries(RIS)


def test_search_history_between_records_is_passed_over():
    history = "Search Strategy:\n1 honey.mp. (412)\nTI (cough) OR AB (cough)\n\n1.\n"
    link = "\nLink to the full text: https://example.org/1\n\n2. \n"
    assert entries(history + RIS.replace("ER  -\n", f"ER  -\n{link}")) == entries(RIS)


def test_an_empty_tag_yields_to_a_filled_one():
    (record,) = entries("TY  - JOUR\nTI  - \nT1  - Honey\nAB  -\nN2  - It helps.\nAU  - \nPY  - \nER  - ")
    assert (record.title, record.abstract, record.authors, record.year) == ("Honey", "It helps.", [], None)


@pytest.mark.parametrize(
    "line",
    ["ER visits fell.", "ER - positive tumours shrank.", "ER", "CONCLUSIONS: It helps.", "CI - 1.2 to 3.4"],
)
def test_a_line_of_an_abstract_may_look_like_a_tag(line):
    record = ris("AB  - It begins.", line, "It ends.", "PY  - 2019")
    assert (record.abstract, record.year) == (f"It begins. {line} It ends.", 2019)


def test_a_web_of_science_abstract_may_have_a_line_that_begins_with_er():
    first, _ = entries(WEB_OF_SCIENCE.replace("awake. Honey", "awake.\n   ER\nER visits fell. Honey"))
    assert "awake. ER ER visits fell. Honey" in first.abstract


def test_authors_on_one_line_are_told_apart():
    record = ris("A1  - Müller A, Okafor BC", "A1  - Tanaka, Chie K")
    assert record.authors == ["Müller A", "Okafor BC", "Tanaka, Chie K"]


def test_every_part_of_an_abstract_is_kept_once():
    assert ris("AB  - First.", "AB  - Second.", "AB  - First.").abstract == "First. Second."


def test_a_stub_in_ab_does_not_hide_the_abstract_in_n2():
    assert ris("AB  - [No abstract available]", "N2  - It helps.").abstract == "It helps."


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.removesuffix("ER  -\n"),
        lambda text: text.replace("ER  -\n", ""),
        lambda text: text.replace("ER  -\n\n", ""),
        lambda text: text.replace("TY  - JOUR\n", ""),
        lambda text: text.replace("TY  - JOUR\n", "").replace("ER  -\n", ""),
        lambda text: text.replace("ER  -\n\n", "ER  - "),
        lambda text: text.replace("  -", " -"),
        lambda text: text.replace("  -", "\t–"),
        lambda text: text.replace("  - ", "  -"),
        lambda text: text.replace("\n", "\n  "),
    ],
    ids=[
        *("no last end tag", "no end tags", "no end tags or gaps", "no start tags", "neither"),
        *("joined on one line", "one space", "tab and dash", "no space after", "indented"),
    ],
)
def test_ris_that_breaks_the_rules_still_gives_each_record(damage):
    found, clean = entries(damage(RIS)), entries(RIS)
    assert [(r.title, r.abstract, r.authors, r.year) for r in found] == [
        (r.title, r.abstract, r.authors, r.year) for r in clean
    ]


def test_ris_with_no_start_or_end_tags_or_gaps_is_not_read_as_one_record():
    assert titles("TI  - Honey\nAB  - One.\nTI  - Saline\nAB  - Two.\n") == ["Honey", "Saline"]


def test_one_bad_record_in_thousands_is_listed_with_its_line():
    found = titles(RIS * 500 + "TY  - JOUR\nVL  - 3\nER  - \n" + RIS * 500)
    assert found == TITLES * 500 + [f"skipped line {500 * RIS.count(chr(10)) + 1}"] + TITLES * 500


@pytest.mark.parametrize("text", [RIS, MEDLINE, WEB_OF_SCIENCE, ENDNOTE_TEXT], ids=lambda text: text[:2])
def test_a_word_processors_spaces_and_dashes_hide_no_field(text):
    assert entries(text.replace("AB  -", "AB  –").replace(" Cough", "\xa0Cough")) == entries(text)


def test_medline_records_need_no_blank_line_between_them():
    assert entries(MEDLINE.replace("\n\n", "\n")) == entries(MEDLINE)


@pytest.mark.parametrize("first", [RIS, MEDLINE, WEB_OF_SCIENCE, ENDNOTE_TEXT], ids=lambda text: text[:2])
@pytest.mark.parametrize("second", [RIS, MEDLINE, WEB_OF_SCIENCE, ENDNOTE_TEXT], ids=lambda text: text[:2])
def test_exports_of_two_formats_in_one_file_lose_no_record(first, second):
    assert entries(f"{first}\n{second}") == entries(first) + entries(second)


@pytest.mark.parametrize("tagged", [RIS, MEDLINE, WEB_OF_SCIENCE, ENDNOTE_TEXT], ids=lambda text: text[:2])
def test_records_that_were_joined_with_bibtex_are_listed(tagged):
    for text in (f"{tagged}\n{BIBTEX}", f"{BIBTEX}\n{tagged}"):
        found = titles(text)
        assert found[:2] == TITLES
        assert [title[:7] for title in found[2:]] == ["skipped"] * 2


@pytest.mark.parametrize(
    "line", ["PY  - 2019///", "PY  - 2019/03/01/Spring", "Y1  - 2019//", "DA  - 1 Mar 2019", "PY  - 20190301"]
)
def test_the_year_is_found_in_any_date(line):
    assert ris(line).year == 2019


@pytest.mark.parametrize(
    "line",
    [
        "DO  - doi:10.5555/AB.1.",
        "L3  - 10.5555/ab.1",
        "UR  - http://dx.doi.org/10.5555%2FAB.1",
        "M3  - 10.5555/ab.1",
    ],
)
def test_the_doi_is_found_where_databases_put_it(line):
    assert ris(line).doi == "10.5555/ab.1"


@pytest.mark.parametrize(
    ("lines", "pmid"),
    [
        (["AN  - 90000001", "DP  - NLM"], "90000001"),
        (["UR  - https://pubmed.ncbi.nlm.nih.gov/90000001/"], "90000001"),
        (["L2  - http://ovidsp.ovid.com/ovidweb.cgi?T=JS&D=med15&NEWS=N&AN=90000001"], "90000001"),
        (["L2  - http://ovidsp.ovid.com/ovidweb.cgi?T=JS&D=emed20&NEWS=N&AN=90000001"], None),
        (["AN  - 90000001", "DB  - CINAHL"], None),
    ],
)
def test_only_pubmeds_own_numbers_are_taken_for_pubmed_ids(lines, pmid):
    assert ris(*lines).pmid == pmid


@pytest.mark.parametrize(
    ("note", "labels", "left"),
    [
        ("ASReview_relevant", {"": "include"}, []),
        ("<p>ASReview_irrelevant</p>", {"": "exclude"}, []),
        ("ASReview_not_seen", {}, []),
        ("Exclusion reason: Wrong outcomes; Ask Ben", {"": "exclude"}, ["Ask Ben"]),
        (
            'Cited by 3 | RAYYAN-INCLUSION: {"Ann"=>"Included", "Ben"=>"Maybe"}'
            " | RAYYAN-EXCLUSION-REASONS: mice",
            {"Ann": "include", "Ben": "maybe"},
            ["Cited by 3"],
        ),
    ],
)
def test_another_tools_decisions_leave_the_notes_where_they_would_bias_a_reader(note, labels, left):
    record = ris(f"N1  - {note}")
    assert (record.labels, record.notes) == (labels, left)
