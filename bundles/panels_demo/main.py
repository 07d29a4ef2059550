"""A short comic in which each sequence tries one group of features."""

import pad
import panels

yellow = panels.rgb(255, 210, 80)


def underline(panel, ox, oy, pct):
    panels.fill_rect(ox + 30, oy + 156, int(80 + 60 * pct), 2, yellow)


# 1: vertical scroll, parallax
night = {
    "scrollType": "scroll",
    "panels": [
        {
            "frame": {"height": 480},
            "layers": [
                {"image": "s1_sky.png", "y": -110, "parallax": 0.15},
                {"image": "s1_city.png", "y": -150, "parallax": 0.5, "transparentColor": True},
                {"text": "The city never sleeps.", "x": 20, "y": 40},
            ],
        }
    ],
}

# 2: advance mode, a keyframed slide, a blink
rooftop = {
    "scrollType": "advance",
    "advanceControl": pad.RIGHT,
    "panels": [
        {
            "layers": [
                {"image": "s2_bg.png"},
                {
                    "image": "s2_hero.png",
                    "x": -80,
                    "y": 190,
                    "transparentColor": True,
                    "animate": {"x": 60, "duration": 700, "ease": "cubicOut"},
                },
                {
                    "image": "s2_alert.png",
                    "x": 190,
                    "y": 60,
                    "transparentColor": True,
                    "effect": {"type": "blink", "onMs": 350, "offMs": 250},
                },
            ]
        }
    ],
}

# 3: auto advance, a frame array, a cue and music
dawn = {
    "scrollType": "auto",
    "autoAdvanceMs": 2200,
    "audio": {"file": "bgm.wav", "loop": True},
    "panels": [
        {
            "frame": {"height": 360},
            "audio": {"file": "chime.wav", "scrollTrigger": 0.3},
            "layers": [
                {"images": ["s3_dawn1.png", "s3_dawn2.png", "s3_dawn3.png"]},
                {"text": "Morning came anyway.", "x": 40, "y": 30},
            ],
        }
    ],
}

# 4: a choice sets a variable
question = {
    "scrollType": "advance",
    "panels": [
        {
            "layers": [{"text": "Stay or go?", "x": 100, "y": 40, "color": yellow}],
            "prompt": "What now?",
            "choices": [
                {"text": "Stay and fight", "target": 5, "setVars": {"stayed": True}},
                {"text": "Walk away", "target": 5, "setVars": {"stayed": False}},
            ],
        }
    ],
}

# 5: conditions on it, and a callback
answer = {
    "scrollType": "advance",
    "transition": "fadeToBlack",
    "panels": [
        {
            "borderless": True,
            "layers": [
                {
                    "text": "You stayed. The city remembers.",
                    "x": 30,
                    "y": 140,
                    "renderCondition": {"var": "stayed", "equals": True},
                },
                {
                    "text": "You walked. The road remembers.",
                    "x": 30,
                    "y": 140,
                    "renderCondition": {"var": "stayed", "equals": False},
                },
            ],
            "renderFunction": underline,
        }
    ],
}

comic = {"name": "Panels Demo", "sequences": [night, rooftop, dawn, question, answer]}

result, error = panels.start(comic, {"resume": True})
print("comic exited:", result)
