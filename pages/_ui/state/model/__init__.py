"""The settings of the model, narrowed to the data: its terms, its noise and its rows."""

from .offer import Offer, classes_of, powers
