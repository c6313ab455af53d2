"""Benchmarks of Pairmill, and checks against its Python peers."""
