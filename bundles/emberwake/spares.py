"""Actors are made once and then spawned again and again, so that a frame leaves no garbage."""

import gc

import phy


def make(count, image, group, layer, until=phy.OFF_SCREEN, box=None):
    for number in range(count):
        if number % 4 == 0:
            gc.collect()  # or the garbage between the actors would leave the heap in crumbs
        phy.Actor(image, box=box, screen=True, group=group, layer=layer, until=until, active=False)


def _put_away(actor):
    actor.active = False


def put_away(groups):
    phy.each(groups, _put_away)
