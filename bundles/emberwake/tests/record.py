"""Records win.replay with a pilot that looks ahead: `python bundles/emberwake/tests/record.py`."""

from contextlib import closing
from pathlib import Path

import numpy as np

from twinbeam.testing import PlayedGame

HERE = Path(__file__).resolve().parent
MOVES = [(right, down) for right in (0, -1, 1) for down in (0, -1, 1)]
AHEAD = np.arange(1, 22, 2)[:, None]
REACTION = 6  # frames between two decisions, as for a quick person


def choose(game):
    """The buttons of the move that is safest, and then nearest to something worth having."""
    phy, groups, player = game.module("phy"), game.module("groups"), game.module("player").player
    threats = [
        ((a.left + a.right) / 2, (a.top + a.bottom) / 2, a.vx, a.vy, a.box[2] / 2, a.box[3] / 2)
        for a in phy.actors(groups.BULLETS | groups.ENEMIES)
    ]
    x, y, vx, vy, wide, high = np.array(threats).reshape(-1, 6).T
    goal = (320, 400)
    if targets := [a for a in phy.actors(groups.ENEMIES) if 0 < a.middle_y < 300]:
        goal = (max(targets, key=lambda a: a.worth - abs(a.middle_x - player.middle_x)).middle_x, 400)
    if prizes := [a for a in phy.actors(groups.PICKUPS) if a.y > 200]:
        goal = (prizes[0].x + 15, prizes[0].y + 15)

    def cost(move):
        at = np.minimum(AHEAD, 2 * REACTION) * 4 * move + (player.middle_x, player.middle_y - 2)
        at = np.clip(at, (20, 50), (620, 446))
        gap = np.maximum(abs(x + vx * AHEAD - at[:, :1]) - wide, abs(y + vy * AHEAD - at[:, 1:]) - high)
        return (np.clip(16 - gap, 0, None) ** 2 * 40 / AHEAD).sum() + np.abs(at[2] - goal).sum()

    right, down = min(MOVES, key=cost)
    return ["A", *[[], ["RIGHT"], ["LEFT"]][right], *[[], ["DOWN"], ["UP"]][down]]


if __name__ == "__main__":
    with closing(PlayedGame(HERE.parent)) as game:
        game.step(30)
        game.press("START")
        game.step()
        while game.main.state == "flying":
            game.hold(*choose(game))
            game.step(REACTION)
            game.release()
        game.step(100)
        print(game.main.state, "after", game.frame, "pictures, with a score of", game.main.best)
        game.save_replay(HERE / "win.replay")
