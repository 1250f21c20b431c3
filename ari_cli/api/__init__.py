"""One function a command: it takes file names, asks the guard, does the work and writes the result."""
