"""The question bank, in the order of the lessons, and its exports to Moodle and Canvas."""
