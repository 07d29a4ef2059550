"""The simulator's back end of firmware/hal. Each simulated chip loads it as the package `hal`."""
