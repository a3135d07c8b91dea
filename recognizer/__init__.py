"""CRNN: reads a straightened word."""
