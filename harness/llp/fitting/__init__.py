"""The heuristics behind the fitted classifier. No guarantee rests on them."""
