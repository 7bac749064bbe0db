"""The JavaScript, and the Python that mounts it."""

from .download import download_button
from .mount import chart_data, mount_charts, run_script
