"""`twinbeam run`."""

from argparse import ArgumentParser, Namespace

from twinbeam.player.options import add_play_arguments, add_record_argument, game_folder


def add_arguments(parser: ArgumentParser) -> None:
    add_play_arguments(parser)
    add_record_argument(parser)
    parser.add_argument("--headless", action="store_true", help="open no window and do not wait")


def main(options: Namespace) -> int:
    game = game_folder(options.game)  # before the slow imports
    from twinbeam.player.loop import play
    from twinbeam.simulator.console import Console

    with Console(game) as console:
        return play(console, options, window_title=None if options.headless else game.resolve().name)
