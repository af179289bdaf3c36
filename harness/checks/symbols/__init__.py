"""Relations between sympy expressions. Sympy holds them; our own search and provers decide them."""
