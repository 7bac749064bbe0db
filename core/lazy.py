"""`cached_property` as Python 3.12 has it, with no lock.

In 3.11 all the instances of a class share one, so a student would wait on another's long work, and
two properties that use each other could stop the server for good.
"""

import functools
from contextlib import nullcontext
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        def __init__(self, work_out: object) -> None:
            super().__init__(work_out)
            self.lock = nullcontext()
