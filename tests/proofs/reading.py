from harness.statements.reading import read_statement


def goal(text):
    """As in "log(x) <= x | x > 0; x < 2"."""
    statement, _, given = text.partition(" | ")
    (only,) = read_statement(statement, [h for h in given.split(";") if h]).goals
    return only
