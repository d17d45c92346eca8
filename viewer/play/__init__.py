"""Driving a champion with the keys, a gamepad and the mouse."""
