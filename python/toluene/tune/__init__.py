"""Tunes an engine's settings together, by matches."""
