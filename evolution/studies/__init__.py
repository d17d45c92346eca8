"""Studies: every combination of some settings, each evolved from several seeds, and compared."""
