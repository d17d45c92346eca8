"""What drives a body: one file for each kind of controller, with its genes."""

from controllers.base import ControllerSettings
from controllers.keyframes import KeyframesSettings
from controllers.mlp import MlpSettings
from controllers.rhythm import RhythmSettings
from controllers.san import SanSettings
from controllers.sine import SineSettings

CONTROLLERS: dict[str, type[ControllerSettings]] = {
    "keyframes": KeyframesSettings,
    "rhythm": RhythmSettings,
    "san": SanSettings,
    "sine": SineSettings,
    "mlp": MlpSettings,
}
