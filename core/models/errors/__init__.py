"""Standard errors other than the textbook's, and the tests that say when they are needed."""
