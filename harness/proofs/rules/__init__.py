"""The rules of inference. They are trusted, so each states the theorem that justifies it.

A rule is a function of a goal and of a step's arguments. It gives the goals that remain, which
together imply the one that it was given, or raises `Rejected`. It believes nothing about its
arguments. Each module lists its rules in `RULES`, and may define narrower kinds of goal: the
annotation of a rule's first parameter says which kind it takes.
"""
