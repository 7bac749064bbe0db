"""The `slopewise` command: `streamlit run` on the installed app, with any of Streamlit's flags."""

import runpy
import sys
from pathlib import Path

from ..internals import stay_offline

APP = Path(__file__).resolve().parents[3] / "app.py"


def main() -> None:
    stay_offline()
    sys.argv[1:1] = ["run", str(APP)]
    runpy.run_module("streamlit", run_name="__main__")
