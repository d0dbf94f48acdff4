"""Benchmarks. Each runs as `python -m tests.bench.NAME`; docs/benchmarks.md has their results."""
