"""The Class page: the room, and each activity on the projector."""
