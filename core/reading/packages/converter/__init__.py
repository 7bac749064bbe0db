"""A statistics package's file to Arrow tables. This is a program, which runs in its own process.

So a file that crashes a library, or asks it for all the memory, harms nothing else. Its arguments
are the format and the limits. The file comes on standard input, and its tables go to standard
output. It imports nothing from the rest of `core`, and so starts quickly.
"""

TOO_LARGE = 3  # the exit status
