"""A reviewer who knows the gold, and does only what the keys of `ari review` do."""

from collections import defaultdict
from functools import cache

import numpy as np

from ari_cli.artifacts.gold import WRONG
from ari_cli.artifacts.mapping_rows import pairs_in
from ari_cli.mapping.decisions import subjects_of
from ari_cli.review.answers import counterpart_in, open_rows, rows_about, subjects_in


class Reviewer:
    """It accepts a proposal that the gold does not judge."""

    def __init__(self, session, gold):
        self.session, self.gold, self.fields = session, gold, session.review.fields
        self.lines_read = self._overviews = 0
        self.declared, self.is_wrong = cache(self._declared), cache(self._is_wrong)
        self._wanted = defaultdict(list)
        for pair in sorted(set(map(self.declared, gold.pairs))):
            for subject in subjects_in(pair):
                self._wanted[subject].append(pair)

    def finish(self):
        while question := self.session.question:
            if question.is_overview:
                self.answer_overview(question)
            elif question.entries:
                self.answer_list(question)
            else:
                self.lines_read += 1
                self.answer_field(question)
            assert not self.session.has_failed, self.session.message

    @property
    def answers(self):
        """To go on from the overview saves nothing, but is an answer too."""
        return self.session.review.answers + self._overviews

    def answer_overview(self, question):
        """It looks no deeper than the top."""
        for number, entry in enumerate(question.entries):
            if self.needs_nothing(entry.subject):
                self.session.select(number)
                self.session.nothing_below(question)
                return
        self.lines_read += len(question.entries)
        self._overviews += 1
        self.session.accept(question)

    def errors(self):
        """The wrong pairs and the missed ones."""
        made = self._accepted_pairs()
        return sum(map(self.is_wrong, made)) + len(set(map(self.declared, self.gold.pairs)) - made)

    def answer_list(self, question):
        """Each line that is wrong is opened and put right, before Enter accepts the others."""
        made = self._accepted_pairs()
        for number, entry in enumerate(question.entries):
            if not self.is_right(entry, made):
                self.session.select(number)
                self.session.turn(question)
                return
        self.lines_read += len(question.entries)
        self.session.accept(question)

    def is_right(self, entry, made):
        shown = {self.declared(pair) for row in entry.rows for pair in pairs_in(row)}
        alone = [subject for row in entry.rows if not pairs_in(row) for subject in subjects_of(row)]
        wanted = {pair for subject in (entry.subject, *alone) for pair in self._wanted[subject]}
        return not any(map(self.is_wrong, shown)) and wanted - shown <= made

    def answer_field(self, question):
        session, subject = self.session, question.subject
        rows = rows_about(session.review.mapping, subject)
        proposals = [row for row in rows if row.status != "accepted" and pairs_in(row)]
        fitting = [row for row in proposals if not any(map(self.is_wrong, pairs_in(row)))]
        missing = self._missing(subject)
        if fitting:
            self._choose(question, None if fitting[0] is question.filler else pairs_in(fitting[0])[0])
        elif missing:
            self._choose(question, missing[0])
        elif any(row.status == "accepted" and pairs_in(row) for row in rows):
            session.reject(question)
            session.back(session.question)
        else:
            self.say_none(question)
        for pair in self._missing(subject):
            session.ask_again()
            self._choose(session.question, pair)

    def say_none(self, question):
        side, path = question.subject
        if self.fields[side].children(path) and self.needs_nothing(question.subject):
            self.session.nothing_below(question)
        else:
            self.session.no_counterpart(question)

    def needs_nothing(self, top):
        side, path = top
        subtree = {top, *((side, field.path) for field in self.fields[side].descendants(path))}
        pairs = (pair for row in open_rows(self.session.review.mapping) for pair in pairs_in(row))
        inside = (pair for pair in pairs if not subtree.isdisjoint(subjects_in(self.declared(pair))))
        return all(map(self.is_wrong, inside)) and not any(map(self._missing, subtree))

    def _choose(self, question, pair):
        if pair not in question.choices:
            self.session.search(question, counterpart_in(pair, question.side))
        self.session.select(question.choices.index(pair))
        self.session.accept(question)

    def _missing(self, subject):
        made = self._accepted_pairs() if self._wanted[subject] else ()
        return [pair for pair in self._wanted[subject] if pair not in made]

    def _accepted_pairs(self):
        rows = (row for row in self.session.review.mapping.rows if getattr(row, "status", None) == "accepted")
        return {self.declared(pair) for row in rows for pair in pairs_in(row)}

    def _positions(self, pair):
        return [self.fields[side].find(path) for side, path in subjects_in(pair)]

    def _declared(self, pair):
        source, target = self._positions(pair)
        return self.fields["source"][source].path, self.fields["target"][target].path

    def _is_wrong(self, pair):
        candidates = np.array([self._positions(pair)], np.intp)
        return self.gold.labels(self.fields["source"], self.fields["target"], candidates)[0] == WRONG
