"""What the pages show of a model of three or more classes."""
