"""`twinbeam emulate`."""

from argparse import ArgumentParser, Namespace

from twinbeam.player.options import add_play_arguments, game_folder


def add_arguments(parser: ArgumentParser) -> None:
    add_play_arguments(parser)
    parser.add_argument("--window", action="store_true", help="show the pictures as they are made")


def main(options: Namespace) -> int:
    game = game_folder(options.game)  # before the slow imports
    from twinbeam.emulator.console import EmulatedConsole
    from twinbeam.player.loop import play

    with EmulatedConsole(game) as console:
        return play(console, options, game.resolve().name if options.window else None, console.last_scanned)
