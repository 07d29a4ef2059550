def start() -> None:
    """A simulated chip is born with its clock set and its RAM zeroed."""
