"""Turns the events of any gamepad into named controls, by SDL's standard layout."""

import pygame
from pygame._sdl2 import controller

_FULL_TRAVEL = 32767
_BUTTONS = {
    pygame.CONTROLLER_BUTTON_A: "pad a",
    pygame.CONTROLLER_BUTTON_X: "pad x",
    pygame.CONTROLLER_BUTTON_Y: "pad y",
    pygame.CONTROLLER_BUTTON_START: "pad start",
    pygame.CONTROLLER_BUTTON_BACK: "pad back",
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "pad left",
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "pad right",
}
_AXES = {pygame.CONTROLLER_AXIS_LEFTX: "stick", pygame.CONTROLLER_AXIS_TRIGGERRIGHT: "trigger"}


class Gamepads:
    """Opens each gamepad as it is plugged in, and keeps `held` up to date with its controls."""

    def __init__(self, held: dict[str, float]) -> None:
        self._held = held
        self._open: list[controller.Controller] = []  # kept, or they would send no events
        controller.init()  # which announces those that are there already

    def take(self, event: pygame.event.Event) -> str | None:
        """Note an event if it is a gamepad's, and return the name of any button that it presses."""
        if event.type == pygame.CONTROLLERDEVICEADDED:
            self._open.append(controller.Controller(event.device_index))
        elif event.type == pygame.CONTROLLERAXISMOTION and event.axis in _AXES:
            self._held[_AXES[event.axis]] = event.value / _FULL_TRAVEL
        elif event.type == pygame.CONTROLLERBUTTONUP and event.button in _BUTTONS:
            self._held.pop(_BUTTONS[event.button], None)
        elif event.type == pygame.CONTROLLERBUTTONDOWN and event.button in _BUTTONS:
            self._held[_BUTTONS[event.button]] = 1.0
            return _BUTTONS[event.button]
        return None

    def close(self) -> None:
        controller.quit()
