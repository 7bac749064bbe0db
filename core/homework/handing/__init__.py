"""What leaves the app: sheets, keys, feedback, the gradebook and Moodle's questions."""
