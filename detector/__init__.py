"""EAST: finds the words in a picture."""
