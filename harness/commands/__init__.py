"""One module for each command: argument parsing and printing, with heavy imports left late."""
