"""What drives a body: one file for each kind of controller, with its genes."""

from controllers.agile import AgileSettings
from controllers.base import ControllerSettings
from controllers.keyframes import KeyframesSettings
from controllers.leap import LeapSettings
from controllers.mlp import MlpSettings
from controllers.rhythm import RhythmSettings
from controllers.san import SanSettings
from controllers.sine import SineSettings
from storage.registry import Registry

CONTROLLERS: Registry[ControllerSettings] = Registry(
    "controller",
    ControllerSettings,
    "type",
    [
        KeyframesSettings,
        RhythmSettings,
        SanSettings,
        SineSettings,
        MlpSettings,
        LeapSettings,
        AgileSettings,
    ],
)
