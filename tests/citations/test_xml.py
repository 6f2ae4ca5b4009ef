import pytest

from citations.errors import ReadError
from tests.citations.samples import ENDNOTE_XML, PUBMED_XML, TITLES, entries, titles


def test_the_sections_of_an_abstract_keep_their_headings():
    first, _ = entries(PUBMED_XML.replace("<AbstractText>Honey", '<AbstractText Label="RESULTS">Honey'))
    assert first.abstract == "Cough keeps families awake. RESULTS: Honey eased it in Zürich."
    assert first.pmid == "90000001"


def test_a_damaged_record_is_listed_and_spoils_no_other():
    assert titles(PUBMED_XML.replace("</i>", "")) == ["skipped record 1, line 4", TITLES[1]]


def test_a_download_that_was_cut_short_says_so():
    first, second = entries(PUBMED_XML[:-100])
    assert first.title == TITLES[0]
    assert "cut short" in second.reason


def test_the_control_characters_that_endnote_writes_cost_no_record():
    assert titles(ENDNOTE_XML.replace("Saline ", "Saline\x0b&#x1F;")) == TITLES


@pytest.mark.parametrize("value", ['"expanded"', 'SYSTEM "secret.txt"'])
def test_entities_are_never_expanded(value):
    declaration = f"<!DOCTYPE xml [<!ENTITY a {value}>]>"
    with pytest.raises(ReadError, match="declares XML entities"):
        entries(declaration + ENDNOTE_XML.replace("Saline", "&a;"))
    hidden = "<xml><records>" + " " * 300_000 + declaration + ENDNOTE_XML.replace("Saline", "&a;")
    assert "undefined entity" in entries(hidden)[1].reason
