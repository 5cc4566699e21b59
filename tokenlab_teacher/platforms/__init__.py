"""How each learning platform names what it exports, and what it takes back."""
