"""Labelled drawings: the record of one, their file formats, and episodes to measure on."""
