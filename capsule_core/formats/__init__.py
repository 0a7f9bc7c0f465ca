"""The files that users keep: checkpoints, surveys and traces."""
