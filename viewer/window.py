"""Opens a resizable window that shows a view, and hands it the keys and the mouse."""

import os
import string
import sys
from typing import Any, Self

import pygame

from storage.errors import InputError
from viewer import theme
from viewer.drawing.canvas import Canvas, capsule_outline
from viewer.gamepad import Gamepads
from viewer.view import View

SIZE, SMALLEST = (1280, 720), (720, 448)
_EXPORT_INSTEAD = "write a file instead, with --export FILE.gif"
_US_KEYS = dict(enumerate(string.ascii_lowercase, pygame.KSCAN_A)) | {
    pygame.KSCAN_LEFTBRACKET: "[",
    pygame.KSCAN_RIGHTBRACKET: "]",
}
# Indexed by a key's code, it gives that key's scancode in the present layout.
_SCANCODES: Any = pygame.key.ScancodeWrapper(range(512))  # type: ignore[arg-type]


def has_display() -> bool:
    """Tell whether a window would be seen, since SDL falls back on drivers that show nothing."""
    ways = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, ways)):
        return False
    if pygame.display.get_init():
        return True
    try:
        pygame.display.init()
        return pygame.display.get_driver() not in ("dummy", "offscreen", "evdev")
    except pygame.error:
        return False
    finally:
        pygame.display.quit()


def require_display(what: str, instead: str = _EXPORT_INSTEAD) -> None:
    """Raise `InputError` if there is no display for `what`, and say what to do `instead`."""
    if not has_display():
        raise InputError(f"{what} needs a window, and there is no display; {instead}")


def canvas_for(size: tuple[int, int]) -> Canvas:
    """Make a canvas of this size in pixels, whose text and panels grow with the picture.

    Views can count on 900 × 560 units, or more.
    """
    width, height = size
    in_proportion, largest = min(width / SIZE[0], height / SIZE[1]), min(width / 900, height / 560)
    return Canvas(size, scale=min(max(in_proportion, 0.9), largest))


class Window:
    """Shows views on the desktop: `with Window() as window: window.run(view)`."""

    def __init__(self, size: tuple[int, int] = SIZE) -> None:
        """Open the window, at this size or as much of it as fits the desktop."""
        require_display("this")
        os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
        pygame.display.init()
        if pygame.display.get_driver() == "x11":  # OpenGL with no GPU takes 12 ms to show a frame
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        room = pygame.display.get_desktop_sizes()[0]
        size = max(min(size[0], room[0]), SMALLEST[0]), max(min(size[1], room[1] - 40), SMALLEST[1])
        self._window = pygame.Window("evogait", size, resizable=True, allow_high_dpi=True)
        self._window.minimum_size = SMALLEST
        self._window.set_icon(_icon())
        pygame.key.set_repeat(350, 40)  # ms before the first repeat, and between later ones
        pygame.key.start_text_input()
        self.canvas = canvas_for(size)
        self._clock, self._full = pygame.time.Clock(), False
        self._held: dict[str, float] = {}
        self._gamepads: Gamepads | None = None  # until a game needs them, which can take a while

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._gamepads:
            self._gamepads.close()
        self._window.destroy()
        pygame.display.quit()

    def run(self, view: View) -> None:
        """Show a view, frame after frame, until it closes."""
        while not view.closed:
            self.frame(view)

    def frame(self, view: View) -> None:
        """Advance and draw the front view once, and then hand it the events that are waiting."""
        seconds = self._clock.tick(view.front.frame_rate) / 1000
        view.front.held = self._held
        if view.front.is_game and self._gamepads is None:
            self._gamepads = Gamepads(self._held)
        view.front.advance(min(seconds, theme.LONGEST_FRAME))
        screen = self._window.get_surface()
        if screen.get_size() != self.canvas.size:
            self.canvas = canvas_for(screen.get_size())
        view.front.draw(self.canvas)
        self.canvas.copy_to(screen)
        self._window.flip()
        if self._window.title != view.front.title:
            self._window.title = view.front.title
        while not view.closed and (event := pygame.event.poll()):
            repeats = self._note_held_key(event)
            if repeats and view.front.is_game:
                continue
            self._hand_over(event, view if event.type == pygame.QUIT else view.front)
            if event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                break  # it may change the buttons, which the next event must find drawn

    def _note_held_key(self, event: pygame.event.Event) -> bool:
        """Keep track of which keys are down. Returns True if the event only repeats one."""
        if event.type not in (pygame.KEYDOWN, pygame.KEYUP):
            return False
        name = _name_on_us_keyboard(event) or pygame.key.name(event.key)
        was_down = self._held.pop(name, None) is not None
        if event.type == pygame.KEYUP:
            return False
        self._held[name] = 1.0
        return was_down

    def _hand_over(self, event: pygame.event.Event, view: View) -> None:
        """Turn one of pygame's events into a call on the view, with its point in canvas units."""
        x, y = getattr(event, "pos", (0, 0))
        # On a dense screen, the mouse counts in points of several pixels each.
        unit = self.canvas.scale * self._window.size[0] / self._window.get_surface().get_width()
        point = x / unit, y / unit
        if event.type == pygame.QUIT:
            view.on_close()
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_F11:
            self._full = not self._full
            self._window.set_fullscreen(True) if self._full else self._window.set_windowed()
        elif event.type == pygame.KEYDOWN and (key := _key_name(event)):
            view.key(key)
        elif event.type == pygame.TEXTINPUT:
            view.on_text(event.text)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= 3:  # 4 and 5 are the wheel
            view.press(point, event.button)
        elif event.type == pygame.MOUSEBUTTONUP and event.button <= 3:
            view.on_release(point)
        elif event.type == pygame.MOUSEMOTION:
            view.move(point)
        elif event.type == pygame.DROPFILE:
            view.on_drop(event.file)
        elif event.type == pygame.MOUSEWHEEL:
            view.on_wheel(event.precise_y)
        elif self._gamepads and (button := self._gamepads.take(event)):
            view.key(button)


def show(view: View, size: tuple[int, int] = SIZE) -> None:
    """Show a view in a window of its own, until it is closed."""
    with Window(size) as window:
        window.run(view)


def _key_name(event: pygame.event.Event) -> str:
    """Name a pressed key as `View.on_key` takes it. A modifier alone has an empty name.

    Signs go by what they type, so that they are found on any keyboard. A layout with no Latin
    letters, such as Russian, has them where a US keyboard does.
    """
    name = pygame.key.name(event.key).replace("enter", "return")
    if name.endswith(("shift", "ctrl", "alt", "meta", "lock", "alt gr")):
        return ""
    control = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not event.mod & pygame.KMOD_ALT
    typed = event.unicode
    if us_name := _name_on_us_keyboard(event):
        name = us_name
    elif not control and typed.strip() and typed.isprintable() and not typed.isalpha():
        return str(typed)
    return "ctrl+" * bool(control) + "shift+" * bool(event.mod & pygame.KMOD_SHIFT) + name


def _name_on_us_keyboard(event: pygame.event.Event) -> str | None:
    """Return the letter or bracket that a US keyboard has at this key, if the layout lacks it."""
    name = _US_KEYS.get(event.scancode)
    if name is None or _SCANCODES[ord(name)] != pygame.KSCAN_UNKNOWN:  # the layout has it somewhere
        return None
    is_foreign_letter = event.unicode.isalpha() and not event.unicode.isascii()
    return name if name.isalpha() or is_foreign_letter else None


def _icon() -> pygame.Surface:
    """Draw the window's icon: a creature of three links."""
    canvas = Canvas((64, 64))
    for a, b in (((14, 22), (8, 52)), ((50, 22), (56, 52)), ((14, 22), (50, 22))):
        canvas.capsules(capsule_outline(a, b, 7), theme.WARM, theme.INK, 2)
    return canvas.surface.copy()
