"""Files damaged at random: never a crash, and no harm to the records around the damage."""

import random
from contextlib import suppress

import pytest

from citations.errors import ReadError
from citations.record import Record
from citations.writers import Annotated, write
from tests.citations.samples import ROWS, TEXTS, entries, gzipped, unzipped, workbook, zipped

pytestmark = pytest.mark.usefixtures("capped")

ROUNDS = 60
JUNK = [*"\"'{}<>&@%\\,;\t\n\r\0= ", "\n\n", "ER  - ", "\nTY  - ", "&#0;", "\ufeff", "\u2028", "9" * 5000]


def damaged(text, rng):
    start = rng.randrange(len(text))
    end = start + rng.choice([0, 0, 1, 5, 40])
    return text[:start] + rng.choice(["", rng.choice(JUNK), text[start:end] * 2]) + text[end:]


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_damage_spoils_no_record_two_places_away(text):
    rng, clean = random.Random(1), entries(text)
    for _ in range(ROUNDS):
        middle = damaged(text, rng)
        found = entries(f"{text}\n{middle}\n{text}")
        assert (found[0], found[-1]) == (clean[0], clean[-1]), middle


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_heavy_damage_gives_a_refusal_or_records_that_can_be_written_and_read_again(text):
    rng = random.Random(2)
    for _ in range(ROUNDS):
        content = text
        for _ in range(8):
            content = damaged(content, rng)
        try:
            records = [entry for entry in entries(content) if isinstance(entry, Record)]
        except ReadError:
            continue
        again = entries(b"".join(write("ris", map(Annotated, records))))
        assert [record.title for record in again] == [record.title for record in records], content


@pytest.mark.parametrize("pack", [gzipped, lambda text: zipped({"a.ris": text})], ids=["gzip", "zip"])
def test_a_damaged_archive_is_refused_or_read_whole(pack):
    rng, clean = random.Random(3), entries(TEXTS["ris"])
    for _ in range(3 * ROUNDS):
        content = bytearray(pack(TEXTS["ris"]))
        content[rng.randrange(len(content))] = rng.randrange(256)
        with suppress(ReadError):
            assert entries(bytes(content)) == clean


def test_a_damaged_workbook_is_refused_or_gives_a_record():
    rng, members = random.Random(4), unzipped(workbook(Results=ROWS))
    for _ in range(ROUNDS):
        name = rng.choice(sorted(members))
        with suppress(ReadError):
            assert entries(zipped(members | {name: damaged(members[name].decode(), rng)}))
