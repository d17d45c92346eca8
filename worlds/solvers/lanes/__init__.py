"""The lanes: a solver that steps many trials at once by pymunk's method, sequential impulses.

Work that no lane needs is skipped. A lane that does not need it gets an impulse of exactly 0 from
it, so no lane's bits depend on its neighbours.
"""
