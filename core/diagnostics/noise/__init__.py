"""Whether a model's noise suits its rows, and which other noise would suit them better."""
