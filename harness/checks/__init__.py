"""Claims, relations and domains; how a relation is judged and a counterexample is sought."""
