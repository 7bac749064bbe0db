"""Guided lessons: their files, and the bar that steps through one."""
