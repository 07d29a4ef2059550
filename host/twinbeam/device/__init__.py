"""The PC's tools for real boards: finding them, flashing, deploying, and the serial console."""
