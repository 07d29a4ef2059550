"""The option that the commands for boards share."""

from argparse import ArgumentParser


def add_port_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        metavar="URL",
        help="the serial port, such as COM5, /dev/ttyACM0 or any pyserial URL; by default it is found",
    )
