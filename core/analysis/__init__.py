"""Fit -> tables: inference, prediction, diagnostics and the rest."""
