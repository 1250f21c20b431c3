"""One thin module a command: parse options, make one call, render the result."""
