"""The MAP problem as an integer linear program, solved by CBC."""
