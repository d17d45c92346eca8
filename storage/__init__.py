"""Files in and out: text, YAML with line numbers, checked schemas, atomic writes."""
