"""Participants, their weekly ballots and their answers."""
