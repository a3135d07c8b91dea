"""Labelled and synthetic training data."""
