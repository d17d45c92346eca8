/** A champion's module and blueprint. es_module.py writes the real thing. */
export const PACKED: string;
