"""Taking records through a plan."""
