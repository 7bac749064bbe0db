"""The server's side of a live room: the page that students join on, and the sockets."""

from .joining import JoiningAddress, join_routes, joining_address
from .sockets import HALL, socket_route, sweeping
from .teachers_tab import attend, close_room, open_room, own_room
from .poll_figure import poll_figure
