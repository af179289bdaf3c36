"""One plan for each kind of check: what it ranges over, and the stages in which that is explored."""
