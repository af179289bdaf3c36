"""Plants bugs in the mathematics, to measure how many the bundled claims notice."""
