"""Trains networks for the Toluene Hex engine by self-play."""
