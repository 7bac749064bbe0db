"""The theme, and the marks and pictures that several pages share."""

from .axes import on_axes
from .classes import class_figure
from .classification import binned_residual_figure, calibration_figure, roc_figure
from .figure import Figure, Json, Trace
from .marks import jitter
from .model import model_figure
from .theme import DASHES, DATA, EXACT, GROUP_COLOURS, INK, MODEL, MUTED, RESIDUAL
from .theme import RUN_COLOURS, TEST, axis, class_style, group_style, new_figure, scene, translucent
