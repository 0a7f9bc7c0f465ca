"""The homework of examples/exercise.ipynb: its tasks, and scoring a student's answers."""
