"""What runs the trials: this machine's threads, or a Dask cluster."""
