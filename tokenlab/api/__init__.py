"""The tokenizer classes: files, progress bars and the makers' libraries."""
