"""The sidebar: the data set and the model, chosen once for every page."""
