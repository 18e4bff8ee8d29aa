"""Benchmarks. Each measures Sandarbh and a baseline in one run, and none changes the office's library."""
