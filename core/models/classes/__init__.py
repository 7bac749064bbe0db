"""What is particular to a model with a θᵀx for each class."""
