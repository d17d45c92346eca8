"""The numba toolkit: the compile cache, records, and the lane number type."""
