"""The theme, and the marks and pictures that several pages share."""

from .classification import binned_residual_figure, calibration_figure, roc_figure
from .marks import jitter
from .model import model_figure
from .theme import DASHES, DATA, EXACT, GROUP_COLOURS, MODEL, MUTED, PLOT_CONFIG, RESIDUAL
from .theme import RUN_COLOURS, axis, group_style, new_figure, scene, translucent
