"""Run these with pytest. Twinbeam provides `game`, which plays this game with no window."""


def test_the_hero_catches_the_first_star(game):
    game.step()
    assert game.main.score == 0
    game.hold("RIGHT")
    game.step_until(lambda: game.main.score == 1, limit=120)


def test_the_sky_is_blue(game):
    game.step()
    red, green, blue = game.pixel(600, 10)
    assert blue > green > red
