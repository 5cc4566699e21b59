"""What a notebook draws: tokens, tables, plots and widgets."""
