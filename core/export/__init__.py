"""Fit -> files that leave the app: spreadsheets, a script, a workspace."""
