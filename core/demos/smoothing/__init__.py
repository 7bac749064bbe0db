"""Local regression, and the choice of its bandwidth."""
