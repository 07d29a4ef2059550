"""Actors are made once and then spawned again and again, so that a frame leaves no garbage."""

import phy


def make(count, image, group, layer, until=phy.OFF_SCREEN, box=None):
    for _ in range(count):
        phy.Actor(image, box=box, screen=True, group=group, layer=layer, until=until, active=False)


def _put_away(actor):
    actor.active = False


def put_away(groups):
    phy.each(groups, _put_away)
