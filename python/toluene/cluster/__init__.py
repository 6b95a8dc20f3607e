"""Spreads Toluene's self-play, matches, books and solves over a Dask cluster."""
