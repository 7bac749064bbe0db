"""The one kind of error that a user can put right."""


class InputError(ValueError):
    """Something in the data or the choices is wrong; the message is written for the user."""
