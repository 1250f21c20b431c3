"""A plan as a program in another language, and a mapping as a table."""
