/* The video chip runs little Python, and all of MicroPython stays in flash. */
