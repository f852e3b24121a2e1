"""Holds the fakes to published clients, published descriptions and documented limits."""
