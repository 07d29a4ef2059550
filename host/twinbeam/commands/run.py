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
    from twinbeam.simulator.save_file import usual_save_file

    # A replay has to start from the same state every time.
    saves = None if options.replay or options.record else usual_save_file(game)
    with Console(game, saves=saves) as console:
        return play(console, options, window_title=None if options.headless else game.resolve().name)
