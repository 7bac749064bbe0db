"""Sentences about curves, error bars and what is worked out from them."""
