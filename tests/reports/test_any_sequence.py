"""Seeded sequences of all that a team can do. Each act that can be undone is tried and undone first."""

import random
from contextlib import suppress

import pytest
from django.db import transaction

from common.errors import Refused
from reports.prisma import count_flow
from reviews import pool
from screening.full_text import retrieving
from screening.library import bulk, doubts, editing, finding, merging, undoing
from screening.library.rebuilding import follow_merges
from screening.models import Retrieval
from screening.recall import controls
from screening.serving import acts
from screening.voting import decisions, standings, team
from screening.voting.entries import entries_for
from screening.voting.outcomes import reports as all_reports
from tests.cast import rows, take_decisions, upload
from tests.reports.story import pdf_file
from tests.reports.test_prisma import check_sums

STEPS = 45


def picture(owner):
    """All that a member can learn about the citations."""
    review = owner.review
    review.refresh_from_db()
    citations = list(finding.find(owner))
    reports = {
        row[0]: row[1:]
        for row in all_reports(review).values_list("id", "state", "full_text__study", "full_text__pdf_name")
    }
    return {
        "citations": {
            entry.citation.id: (
                (entry.citation.title, entry.citation.abstract, entry.citation.doi, entry.citation.pmid),
                {stage: (each.status, each.reason_id) for stage, each in entry.standings.items()},
                {stage: [vote.decision_id for vote in votes] for stage, votes in entry.votes.items()},
                entry.tags,
                reports.get(entry.citation.id),
            )
            for entry in entries_for(owner, citations)
        },
        "count": (review.citation_count, len(citations)),
        "key papers": controls.key_papers(review),
        "pairs": [group.citation_ids for group in doubts.open_groups(review)],
        "duplicates": dict(review.imports.filter(state="done").values_list("id", "duplicates")),
        "flow": count_flow(review),
        "whole since": pool.whole_since(review),
    }


class Team:
    def __init__(self, owner, teammate, seed):
        self.owner, self.members, self.review = owner, [owner, teammate], owner.review
        self.rng, self.files = random.Random(seed), 0

    def someone(self):
        return self.rng.choice(self.members)

    def citation(self, among=None):
        found = list((self.review.citations.pool() if among is None else among).order_by("id"))
        if not found:
            raise Refused("There is none.")
        return self.rng.choice(found)

    def report(self):
        return self.citation(standings.included(self.review))

    def undone(self, act, undo):
        """The act and its undo change nothing. Then, mostly, the act is done for good."""
        before = picture(self.owner)
        undo(act())
        assert picture(self.owner) == before
        if self.rng.random() < 0.8:
            act()

    def import_file(self):
        self.files += 1
        records = [
            row
            | {
                "included": self.rng.choice("01"),
                "pmid": "",
                "pages": "",
                "note": self.files,
                "tags": f"from {self.files}",
            }
            for row in rows(self.rng.randint(2, 4), self.rng.randrange(8))
        ]
        records[0] |= self.rng.choice([{"abstract": ""}, {"doi": ""}, {}])
        take = self.rng.random() < 0.4

        def act():
            source = upload(self.owner, records, f"{self.files}.csv")
            if take:
                take_decisions(self.owner, source)
            return source

        self.undone(act, lambda source: undoing.undo_import(self.owner, source))

    def undo_import(self):
        source = self.citation(self.review.imports.filter(state="done"))
        effect, before = undoing.effect_of_undo(source), picture(self.owner)["citations"]
        own = set(source.citations.pool().values_list("id", flat=True))
        undoing.undo_import(self.owner, source)
        after = picture(self.owner)["citations"]
        heirs = {
            old: heir
            for old, heir in source.citations.filter(id__in=own).values_list("id", "duplicate_of")
            if heir in after
        }
        assert (effect.leaving, effect.staying) == (len(before) - len(after), len(heirs))
        assert effect.decided_leaving == sum(bool(before[each][1]) for each in own - heirs.keys())
        assert all(after[heir][1:] == before[old][1:] for old, heir in heirs.items())
        changed = sum(after[each][1:3] != before[each][1:3] for each in before.keys() - own)
        assert changed <= effect.losing_labels

    def merge(self):
        first, second, member = self.citation(), self.citation(), self.someone()

        def act():
            effect = merging.effect_of_merge(self.review, first, second)
            shown = self.review.events.filter(action="votes.shown").count()
            made = merging.merge(member, first, second)
            statuses = self.review.standings.filter(citation=effect.citation_id).values_list(
                "stage", "status"
            )
            assert dict(statuses) == effect.statuses
            assert self.review.events.filter(action="votes.shown").count() == shown + effect.shows_votes
            return made

        self.undone(act, lambda made: merging.undo_merge(member, made))

    def unmerge(self):
        made = self.citation(self.review.merges.filter(undoes=None, undone_by=None))
        between = self.review.merges.filter(first=made.first, second=made.second)
        self.undone(
            lambda: merging.undo_merge(self.owner, between.latest("id")),
            lambda _: merging.merge(self.owner, made.first, made.second),
        )

    def take_out(self):
        merging.unmerge(self.someone(), self.citation(self.review.citations.imported()))

    def answer_pair(self):
        first, second = sorted(
            (self.citation(self.review.citations.imported()) for _ in "12"), key=lambda c: c.id
        )
        self.review.doubtful_pairs.create(first=first, second=second, reason="Alike.")
        ids = doubts.group_of(self.review, first.pool_id).citation_ids
        same = self.rng.sample(ids, self.rng.choice([0, 2, len(ids)]))
        self.undone(
            lambda: doubts.answer(self.owner, ids, [same]),
            lambda number: doubts.take_back(self.owner, number),
        )

    def vote(self):
        member, citation = self.someone(), self.citation()
        verdict = self.rng.choice(["include", "include", "exclude", "maybe"])
        self.undone(lambda: acts.vote(member, citation, verdict), lambda _: acts.undo(member))

    def assess(self):
        member, report, verdict = self.someone(), self.report(), self.rng.choice(["include", "exclude"])
        details = {"stage": "full_text", "reason": self.review.reasons.first()}
        self.undone(
            lambda: acts.vote(member, report, verdict, **details),
            lambda _: acts.undo(member, stage="full_text"),
        )

    def resolve(self):
        standing = self.citation(self.review.standings.filter(status__in=decisions.DISPUTED))
        decisions.resolve(self.someone(), standing.citation, "include", stage=standing.stage, note="Agreed.")

    def in_bulk(self):
        chosen = self.review.citations.pool().filter(id__in=[self.citation().id for _ in range(3)])
        acts = [lambda: bulk.tag(self.owner, chosen, "x"), lambda: bulk.decide(self.owner, chosen, "include")]
        self.undone(self.rng.choice(acts), lambda action: bulk.undo(self.owner, action))

    def note(self):
        member, rng = self.someone(), self.rng
        rng.choice(
            [
                lambda: retrieving.set_retrieval(member, self.report(), rng.choice(Retrieval.values)),
                lambda: retrieving.attach_pdf(member, self.report(), pdf_file(name=f"{rng.random()}.pdf")),
                lambda: retrieving.set_held(member, self.report(), rng.choice(["", "ongoing"])),
                lambda: retrieving.remove_pdf(member, self.report()),
                lambda: retrieving.set_study(member, self.report(), rng.choice(["A", "B", ""])),
                lambda: controls.set_key_paper(member, self.citation(), rng.random() < 0.7),
                lambda: editing.edit(member, self.citation(), f"Mended {rng.random()}", "Mended."),
                lambda: team.change_settings(self.owner, reviewers_per_citation=rng.choice([1, 1, 2])),
                lambda: team.change_settings(self.owner, second_vote_percent=rng.choice([0, 50])),
                lambda: team.change_settings(
                    self.owner, adaptive_votes=rng.random() < 0.7, full_text_plan="two"
                ),
            ]
        )()

    def step(self):
        often = [self.vote, self.merge, self.note, self.assess]
        seldom = [self.import_file, self.undo_import, self.unmerge, self.take_out, self.answer_pair]
        with suppress(Refused):
            self.rng.choice([*often * 2, *seldom, self.import_file, self.resolve, self.in_bulk])()


@pytest.mark.parametrize("seed", range(3))
def test_an_undo_restores_all_a_page_predicts_truly_and_the_boxes_add_up(owner, teammate, seed):
    upload(owner, rows(6))
    people = Team(owner, teammate, seed)
    for _ in range(STEPS):
        people.step()
        owner.review.refresh_from_db()
        if owner.review.citation_count:
            check_sums(owner.review)
    derived = picture(owner)
    with transaction.atomic():
        follow_merges(owner.review)
        standings.refresh_all(owner.review)
    assert picture(owner) == derived
