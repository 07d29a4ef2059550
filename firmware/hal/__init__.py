"""The only code that touches the hardware. The simulator has a package of the same name and shape."""
