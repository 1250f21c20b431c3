"""The command line: parse options, make one call, render the result."""
