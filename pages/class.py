"""Class: a live room, in which everyone takes part from their phone."""

from pages._ui.shell.frame import open_page
from pages._ui.state import menu
from pages._ui.views.classroom import panels

bench = open_page("Class", "Everyone in the room takes part, from their own phone.")
if menu.work().room:
    panels.live_room(bench)
else:
    panels.invitation(bench)
