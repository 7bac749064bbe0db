"""Time series that no standard errors can serve, and the model to fit in their place."""
