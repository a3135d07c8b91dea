"""The training loop, its tasks and export."""
