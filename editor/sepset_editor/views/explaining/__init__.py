"""Derivations, answers to why, and exercises."""
