"""The `slopewise` command: `streamlit run` on the installed app, with any of Streamlit's flags."""

import sys
from pathlib import Path

from .internals import serve, stay_offline

APP = Path(__file__).resolve().parents[3] / "app.py"


def main() -> None:
    stay_offline()
    serve([str(APP), *sys.argv[1:]])
