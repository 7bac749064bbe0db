"""The JavaScript, and the Python that mounts it."""

from .download import download_button, send_file
from .mount import WEB, Handlers, Still, encoded, mount, run_script
from .offline import offline_page
from .plotly_script import KEPT, own_path, plotly_route
from .compression import CompressedScripts
