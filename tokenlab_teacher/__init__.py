"""The teacher's tools: intake, grading, the gradebook and handouts."""
