from io import BytesIO

import pytest

from citations.errors import ReadError
from citations.scores import read_scores


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("doi,score\n10.1/a,0.5\n", 2),
        ('Scores of the second run\n\n;;\n"Score"; DOI\n0,5; 10.1/a\n', 5),
        ("sep=|\ndoi|score\n|\n10.1/a|0.5\n", 4),
    ],
)
def test_a_title_or_another_separator_changes_only_the_line_number(text, line):
    assert read_scores(BytesIO(text.encode()), ["id", "doi"]) == ("doi", [(line, "10.1/a", 0.5)])


def test_an_error_below_a_title_names_the_line_of_the_file():
    with pytest.raises(ReadError, match="line 4 has the score “high”"):
        read_scores(BytesIO(b"Scores\ndoi,score\n10.1/a,1\n10.1/b,high\n"), ["doi"])
