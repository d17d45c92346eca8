"""Opens, saves and closes a draft, and asks before any work is lost."""

import contextlib
from abc import abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path

from storage.errors import InputError
from storage.writing import file_stem
from viewer.editor import dressing, structure
from viewer.editor.dialogs import Dialog, Typing
from viewer.editor.draft import FORMATS, Draft
from viewer.view import Action, View


class DraftView(View):
    """Gives a view a draft, and the dialogs that open, save and discard it."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft, self.message, self.problem = draft, "", ""
        self.dialog: Dialog | None = None

    @abstractmethod
    def _open_draft(self, draft: Draft) -> None:
        """Go on with another draft."""

    @abstractmethod
    def _wear(self, name: str) -> None:
        """Put the picture in this file on the draft."""

    @property
    def title(self) -> str:
        name = self.draft.path.name if self.draft.path else self.draft.body.name
        return f"evogait edit: {name}{' (not saved)' * self.draft.unsaved}"

    @contextlib.contextmanager
    def _showing_errors(self) -> Iterator[None]:
        """Catch an InputError from this block, and show it at the foot of the window."""
        self.problem = ""
        try:
            yield
        except InputError as error:
            self.problem = str(error) if error.file else error.problem

    def save(self, then: Action = lambda: None) -> None:
        """Save the draft, asking for a name if it has no file, and `then` go on."""
        if self.draft.path:
            self._save_to(self.draft.path, then)
        else:
            self._ask_where(then)

    def _ask_where(self, then: Action = lambda: None) -> None:
        """Ask for a file's name, and save there."""

        def save(text: str) -> None:
            path = _typed_path(text)
            self._save_to(path if path.suffix.lower() in FORMATS else Path(f"{path}.yaml"), then)

        name = self.draft.path or f"{file_stem(structure.finished(self.draft.body).name)}.yaml"
        self._prompt(
            "Save as", f"In {Path.cwd()}, unless you type another.", str(name), "Save", save
        )

    def _save_to(self, path: Path, then: Action) -> None:
        """Save to a file, after asking if that would overwrite other work."""

        def write() -> None:
            copy = self.draft.save(path)
            self.message = f"Saved {path}." + (f" Its comments are kept in {copy}." if copy else "")
            then()

        if self.draft.would_overwrite(path):
            changed = "Something else has changed it." if path == self.draft.path else ""
            choices = {"Cancel": lambda: None, "Replace": write}
            self.dialog = Dialog(f"Replace {path.name}?", changed or "It exists already.", choices)
        else:
            write()

    def open(self) -> None:
        """Ask for a creature's file or name, or for a picture, and open it."""
        note = "A creature's file, a shipped name such as luxo, or a picture to draw over."
        self._prompt("Open", note, "", "Open", self._load)

    def _load(self, name: str) -> None:
        """Open a creature in the place of this one, or put a picture on this one."""
        if dressing.names_a_picture(name := name.strip()):
            self._wear(name)
        else:
            draft = Draft.open(name)
            self._unless_unsaved(lambda: self._open_draft(draft))

    def on_drop(self, name: str) -> None:
        """Dismiss any dialog, and open the dropped creature or put on the dropped picture."""
        with self._showing_errors():
            self.dialog = None
            self._load(name)

    def new(self) -> None:
        """Start an empty draft, after offering to save any changes to this one."""
        self._unless_unsaved(lambda: self._open_draft(Draft()))

    def on_close(self) -> None:
        self._unless_unsaved(super().on_close)

    def _unless_unsaved(self, then: Action) -> None:
        """Do something that drops the draft, after offering to save its changes."""
        if not self.draft.unsaved:
            then()
            return
        choices = {"Save": lambda: self.save(then), "Discard": then, "Cancel": lambda: None}
        self.dialog = Dialog("Save your changes?", "If you discard them, they are gone.", choices)

    def _prompt(
        self, title: str, note: str, text: str, verb: str, accept: Callable[[str], None]
    ) -> None:
        """Open a dialog that asks for a line of text."""
        typing = Typing(text, accept)
        choices = {verb: lambda: accept(typing.text), "Cancel": lambda: None}
        self.dialog = Dialog(title, note, choices, typing)

    def _choosing(self, action: Action) -> Action:
        """Wrap a dialog's choice so that it closes the dialog, unless it cannot be carried out."""

        def choose() -> None:
            asked, self.dialog = self.dialog, None
            try:
                action()
            except InputError:
                self.dialog = asked
                raise

        return choose

    def _answer(self, dialog: Dialog, key: str) -> None:
        """Pass a key to the open dialog."""
        if key == "escape":
            self.dialog = None
        elif action := dialog.choice_for(key):
            self._choosing(action)()
        elif dialog.typing:
            dialog.typing.key(key)


def _typed_path(text: str) -> Path:
    """Turn typed text into a path, or raise an InputError."""
    try:
        if text.strip():
            return Path(text.strip()).expanduser()
    except RuntimeError:
        raise InputError(f"there is no home folder for {text.strip()}") from None
    raise InputError("type a name for the file")
