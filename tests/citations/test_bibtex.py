import pytest

from tests.citations.samples import BIBTEX, TITLES, entries, titles


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"Fran\c{c}ois, {\'E}mile and Na\"\i ve", "François, Émile and Naïve"),
        (r"TNF-$\alpha$ and CO$_{2}$ in \textit{vivo}", "TNF-α and CO2 in vivo"),
        (r"Stra{\ss}e \& 5\%", "Straße & 5%"),
        ("50% paid $5 to $10", "50% paid $5 to $10"),
        ("An open { brace", "An open brace"),
        ("A closing } brace", "A closing brace"),
        ("Mail a@b{c}, where n = {5}", "Mail a@bc, where n = 5"),
    ],
)
def test_latex_becomes_plain_text(latex, text):
    (record,) = entries(f"@article{{key,\n  title = {{{latex}}},\n  year = {{2019}}\n}}\n")
    assert (record.title, record.year) == (text, 2019)


def test_entries_that_share_a_key_or_have_none_are_all_read():
    text = (
        "@article{a,title={One}}@article{a,title={Two}}\n"
        "@Conference Paper{,title={Three}}\n@book(b,title={Four})"
    )
    assert titles(text) == ["One", "Two", "Three", "Four"]


def test_comments_are_no_entries():
    assert titles(f"% Encoding: UTF-8\n@Comment{{title = {{No}}}}\n{BIBTEX}") == TITLES


def test_a_name_in_braces_is_one_author():
    (record,) = entries("@misc{a, title={One}, author={{Food and Drug Agency} and Okafor, Ben}}")
    assert record.authors == ["Food and Drug Agency", "Okafor, Ben"]


def test_an_entry_that_is_cut_short_is_listed_and_spoils_no_other():
    assert titles("@article{a,\n  title = {Cut sho\n" + BIBTEX) == ["skipped line 1", *TITLES]


def test_strings_that_double_one_another_are_stopped():
    strings = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(25))
    found = entries(f'@string{{s0 = "ha"}}\n{strings}{BIBTEX}')
    assert "longer than" in found[0].reason
    assert [record.title for record in found[-2:]] == TITLES


def test_an_entry_that_is_commented_out_lends_no_field_to_the_one_above():
    (record,) = entries(
        "@article{a,\n title = {Honey},\n}\n%@article{b,\n% title = {Zinc},\n% year = 1999\n%}\n"
    )
    assert (record.title, record.year) == ("Honey", None)


def test_keywords_may_each_have_a_field():
    (record,) = entries('@article{a,\ntitle = "Honey",\nkeywords = "cough",\nkeywords = "sleep"\n}\n')
    assert record.keywords == ["cough", "sleep"]


def test_a_command_with_arguments_leaves_its_text():
    assert titles(r"@article{a,title={See \href{a.example}{ honey}}}") == ["See a.example honey"]
