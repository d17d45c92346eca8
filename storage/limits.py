"""Bounds on input, well above real use, so that a mistake is refused at once."""

YAML_BYTES = 1_000_000
JSON_BYTES = 50_000_000
NESTING = 32
YAML_VALUES = 100_000  # counted with every alias expanded
NAME_LENGTH = 100
LINKS = 100
SENSORS = 500
HIDDEN_NODES = 500
POPULATION = 100_000
POPULATION_VALUES = 50_000_000  # population × genome length: 400 MB
TRIALS = 10_000
DURATION = 3_600.0  # s
RATE = 100_000  # Hz
WORKERS = 1_024
PICTURE_BYTES = 100_000_000
PICTURE_PIXELS = 64_000_000
PICTURE_SIDE = 1_024  # pixels, as stored in a creature
PICTURE_TEXT = 850_000  # characters in all of a creature's pictures, so that its YAML can be read
