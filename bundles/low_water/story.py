"""The comic itself. Each sequence shows another part of the library."""

import pad
import panels
from panels import rgb

INK, PAPER, RED, GOLD = rgb(42, 31, 51), rgb(248, 236, 208), rgb(200, 64, 47), rgb(248, 208, 80)
RAIN = rgb(152, 184, 216)
BLINK = {"type": panels.Effect.BLINK, "onMs": 600, "offMs": 300}
SHAKE = {"type": panels.Effect.SHAKE, "strength": 2}


def caption(text, x, y, w, lines, **more):
    box = {
        "text": text,
        "x": x,
        "y": y,
        "w": w,
        "h": 11 * lines + 10,
        "padding": 5,
        "color": INK,
        "bg": PAPER,
    }
    box.update(more)
    return box


def speech(text, x, y, w, lines, **more):
    return caption(text, x, y, w, lines, align=1, color=PAPER, bg=INK, **more)


def hint(text, x=244, y=220):
    return {"text": text, "x": x, "y": y, "padding": 2, "color": GOLD, "bg": INK, "effect": BLINK}


def title(text, y, color):
    return {"text": text, "y": y, "w": 320, "h": 30, "align": 1, "font": "title", "color": color}


def when(forwarded):
    return {"var": "forwarded", "equals": forwarded}


def pour(panel, pct):
    panel["fall"] = panel.get("fall", 0) + 7


def draw_rain(panel, ox, oy, pct):
    for drop in range(24):
        y = (drop * drop * 37 + panel["fall"]) % 260 - 12
        panels.fill_rect(ox + drop * 131 % 320, oy + y, 1, 9, RAIN)


def flicker(panel, pct):
    bolt, moment = panel["layers"][1], int(pct * 100)
    bolt["visible"] = moment >= 80
    bolt["opacity"] = 0.0 if moment in (83, 84, 89) else 1.0


def rainy(*layers, **more):
    return dict(more, layers=layers, updateFunction=pour, renderFunction=draw_rain)


VALLEY = {
    "title": "The drought",
    "audio": {"file": "dry.wav", "loop": True, "volume": 0.6},
    "panels": [
        {
            "frame": {"height": 560},
            "borderless": True,
            "layers": [
                {"image": "sky.png", "y": -16, "parallax": 0.05},
                {"image": "hills.png", "y": 290, "parallax": 0.1},
                {"image": "bank.png", "y": 446, "parallax": 0.45},
                title("LOW WATER", 52, PAPER),
                {"text": "a comic about the post", "y": 88, "w": 320, "h": 12, "align": 1, "color": INK},
                hint("hold ↓ to read", 12, 220),
                caption("It had not rained for two hundred days.", 12, 262, 130, 2, scrollTrigger=0.2),
                caption(
                    "On the two hundred and first, a church came up out of the reservoir.", 160, 506, 150, 3
                ),
            ],
        }
    ],
}

OFFICE = {
    "title": "Rule nine",
    "axis": panels.ScrollAxis.HORIZONTAL,
    "scrollType": "advance",
    "advanceControl": pad.A,
    "panels": [
        {
            "frame": {"width": 320},
            "layers": [
                {"image": "office.png"},
                caption(
                    "Rule nine of the postal code: a letter must be delivered for as long as its address "
                    "exists.",
                    12,
                    186,
                    200,
                    3,
                ),
                hint("A or → turns"),
            ],
        },
        {
            "frame": {"width": 320, "marginBefore": 8},
            "backgroundColor": rgb(120, 72, 56),
            "audio": {"file": "stamp.wav", "scrollTrigger": 0.48},
            "layers": [
                {
                    "image": "letter.png",
                    "x": 320,
                    "y": 66,
                    "transparentColor": True,
                    "animate": {"x": 86, "duration": 600},
                },
                {
                    "text": "Mr T. Varga\n4 Mill Lane\nNether Sallow",
                    "x": 134,
                    "y": 106,
                    "color": INK,
                    "scrollTrigger": 0.48,
                },
                {
                    "text": "NO SUCH PLACE",
                    "x": 96,
                    "y": 82,
                    "padding": 2,
                    "color": PAPER,
                    "bg": RED,
                    "scrollTrigger": 0.48,
                },
                caption(
                    "This one was posted the day before they closed the dam. It missed the last round by "
                    "an hour.",
                    12,
                    12,
                    210,
                    3,
                ),
                caption(
                    "For thirty-one years its address had been forty feet under water.", 128, 188, 180, 2
                ),
            ],
        },
        {
            "frame": {"width": 320, "marginBefore": 8},
            "layers": [
                {"image": "ines.png"},
                caption(
                    "Ines Varga did not need to open it. She had been nineteen, and she had taken a job "
                    "with the dam.",
                    178,
                    20,
                    132,
                    4,
                ),
                caption(
                    "Her father had called her a word. She had called him two. Then she wrote to say sorry.",
                    178,
                    92,
                    132,
                    4,
                ),
                speech(
                    "Rules are rules.",
                    200,
                    260,
                    96,
                    1,
                    animate={"y": 190, "duration": 500, "delay": 1500, "ease": "quadOut"},
                ),
            ],
        },
    ],
}

DESCENT = {
    "title": "Nothing here moves but the reader, so the video chip scrolls it",
    "transition": "cut",
    "panels": [
        {
            "frame": {"height": 720},
            "layers": [{"image": "dam.png"}]
            + [
                {"image": "climber.png", "x": 62, "y": y, "transparentColor": rgb(0, 255, 0)}
                for y in (50, 330, 590)
            ]
            + [
                caption(
                    "Every summer had left a line on the wall. She climbed down through them.",
                    130,
                    40,
                    170,
                    3,
                ),
                dict(hint("hold ↓", 274), effect=None),
                caption("The year he gave up the bees.", 150, 180, 150, 1),
                caption("The year of her wedding. He came. He said it looked like rain.", 130, 290, 170, 2),
                caption(
                    "The year they buried her mother. He said the wind had gone round to the east.",
                    130,
                    420,
                    170,
                    3,
                ),
                caption(
                    "He lived ten minutes from her now. She went every Sunday. They were both very well "
                    "informed about the weather.",
                    130,
                    590,
                    170,
                    4,
                ),
            ],
        }
    ],
}

STREET = {
    "title": "Nether Sallow",
    "axis": panels.ScrollAxis.HORIZONTAL,
    "audio": {"file": "dry.wav", "loop": True, "volume": 0.4},
    "panels": [
        {
            "frame": {"width": 880},
            "audio": {"file": "bell.wav", "scrollTrigger": 0.5, "volume": 0.7},
            "layers": [
                {"image": "noon.png", "x": -40},
                {"image": "far_street.png", "x": -60},
                {"image": "street.png", "x": -84, "parallax": 0.3},
                caption("Nether Sallow was smaller than she had left it.", 14, 14, 140, 2),
                hint("hold →", 270, 220),
                caption(
                    "The baker's. The school. Somebody's boat, parked neatly outside the pub.",
                    270,
                    14,
                    150,
                    3,
                ),
                caption(
                    "The wind found the bell.",
                    500,
                    30,
                    122,
                    1,
                    scrollTrigger=0.5,
                    effect={"type": "shake", "strength": 1},
                ),
                caption("Her feet turned into Mill Lane without being asked.", 716, 14, 150, 2),
            ],
        }
    ],
}

DOOR = {
    "title": "Number four",
    "scrollType": "advance",
    "advanceControl": pad.A,
    "panels": [
        {
            "layers": [
                {"image": "door.png"},
                {"image": "jar.png", "x": 146, "y": 88},
                caption(
                    "On the hook where they used to leave the outgoing post hung a honey jar, sealed with"
                    " beeswax.",
                    176,
                    14,
                    134,
                    4,
                ),
                caption("It had missed the last round too.", 200, 172, 110, 2),
                hint("A or ↓ turns"),
            ]
        },
        {
            "frame": {"marginBefore": 8, "marginAfter": 8},
            "backgroundColor": rgb(56, 120, 112),
            "advanceControl": pad.A | pad.B,
            "layers": [
                caption(
                    "Ines,\n\nIt is a good dam. I walked up and looked at it when nobody was about. The "
                    "joints are very even.\n\nI should have said that, and not the other thing.\n\nLooks "
                    "like rain.\nDad",
                    70,
                    40,
                    180,
                    12,
                    padding=12,
                    h=156,
                ),
            ],
        },
        {
            "layers": [
                {"image": "door.png"},
                caption("That left her own.", 190, 30, 104, 1),
            ],
            "prompt": "The address exists. The addressee has moved.",
            "choices": [
                {"text": "Put it through the door.", "target": 6, "setVars": {"forwarded": False}},
                {"text": "Forward it, by hand.", "target": 6, "setVars": {"forwarded": True}},
            ],
        },
    ],
}

CLOUDS = {
    "title": "He was right in the end",
    "scrollType": "auto",
    "transition": "fadeToWhite",
    "panels": [
        {
            "autoAdvanceMs": 5000,
            "updateFunction": flicker,
            "audio": {"file": "thunder.wav", "scrollTrigger": 0.8},
            "layers": [
                {"images": ["clouds_1.png", "clouds_2.png", "clouds_3.png", "clouds_4.png"]},
                {"image": "bolt.png", "x": 60, "y": 60, "visible": False},
                {"text": "KRAK", "x": 20, "y": 24, "font": "title", "scrollTrigger": 0.8, "effect": SHAKE},
                caption("The flap clicked shut. Delivered.", 12, 184, 170, 1, renderCondition=when(False)),
                caption("She put it back in the bag.", 12, 184, 170, 1, renderCondition=when(True)),
                caption("It did look like rain.", 12, 209, 170, 1, scrollTrigger=0.4),
            ],
        }
    ],
}


def climb(height, water, words, **more):
    return rainy(
        {"image": "wet_dam.png"},
        {"image": "climber.png", "x": 62, "y": height, "transparentColor": rgb(0, 255, 0)},
        {"image": "flood.png", "y": 240, "animate": {"y": water, "duration": 2500, "ease": "sineOut"}},
        caption(words, 140, 24, 160, 2),
        hint("↑ climbs", 264),
        **more,
    )


FLOOD = {
    "title": "Up is forward",
    "backgroundColor": rgb(40, 40, 72),
    "scrollType": "advance",
    "direction": panels.ScrollDirection.REVERSE,
    "audio": {"file": "rain.wav", "loop": True, "volume": 0.3},
    "nextSequence": 8,
    "panels": [
        climb(70, 140, "Two hundred days of it came down at once.", effect=SHAKE),
        climb(16, 170, "She went up through thirty-one summers, two rungs at a time."),
    ],
}

KITCHEN = {
    "title": "A Tuesday",
    "scrollType": "advance",
    "advanceControl": pad.A,
    "audio": {"file": "home.wav", "loop": True, "volume": 0.6},
    "panels": [
        rainy(
            {"image": "kitchen.png"},
            speech("It isn't Sunday.", 196, 22, 96, 1),
            speech("Post for you. It's a bit late.", 20, 196, 150, 1, renderCondition=when(True)),
            speech(
                "I had a letter for you, but I delivered it. I'll have to do it from memory.",
                20,
                192,
                190,
                2,
                renderCondition=when(False),
            ),
            hint("A turns", 270),
        ),
        rainy(
            {"image": "kitchen.png"},
            caption(
                "He read it twice, and then he saw the jar, and took off his glasses.",
                12,
                10,
                200,
                2,
                renderCondition=when(True),
            ),
            caption(
                "It had been one page. It took until two in the morning, and he interrupted.",
                12,
                10,
                210,
                2,
                renderCondition=when(False),
            ),
            caption("It was the heaviest rain that the valley had ever recorded.", 128, 198, 180, 2),
            frame={"marginBefore": 8},
        ),
        {
            "frame": {"marginBefore": 8},
            "borderless": True,
            "layers": [
                {"image": "lake.png"},
                caption("Neither of them mentioned it.", 84, 30, 152, 1, align=1),
                dict(
                    title("THE END", 250, PAPER),
                    animate={"y": 196, "duration": 1200, "delay": 1800, "ease": "sineInOut"},
                ),
            ],
        },
    ],
}

COMIC = {
    "name": "Low Water",
    "screen": (320, 240),
    "sequences": [VALLEY, OFFICE, DESCENT, STREET, DOOR, CLOUDS, FLOOD, KITCHEN],
}
