"""Design -> coefficients: least squares, objectives, optimisers and the descent loop."""
