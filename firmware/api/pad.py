"""The pad's buttons, sampled once a frame. Buttons joined with `|` mean any of them."""

TYPE_CHECKING = False
if TYPE_CHECKING:

    def held(button: int, /) -> bool:
        """Whether the button is down."""

    def pressed(button: int, /) -> bool:
        """Whether the button went down since the last frame."""

    def released(button: int, /) -> bool:
        """Whether the button came up since the last frame."""

else:
    from rp2_game.buttons import held, pressed, released  # noqa: F401

UP = 1
DOWN = 2
LEFT = 4
RIGHT = 8
A = 16
B = 32
START = 64
SELECT = 128
