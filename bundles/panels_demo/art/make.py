"""Writes the demo's images and sounds: `python bundles/panels_demo/art/make.py`."""

from pathlib import Path

import numpy as np
import soundfile
from PIL import Image, ImageColor, ImageDraw

GAME = Path(__file__).resolve().parent.parent
KEY = "#ff00fe"
RATE = 8000


def sky(height, *stops, stars=0):
    colours, places = (
        np.array([ImageColor.getrgb(stop) for stop in stops]),
        np.linspace(0, height, len(stops)),
    )
    column = np.stack([np.interp(np.arange(height), places, part) for part in colours.T], axis=1)
    image = Image.fromarray(column.astype(np.uint8)[:, None].repeat(320, axis=1))
    for x, y in np.random.default_rng(0).integers(0, (320, height * 2 // 3), (stars, 2)):
        image.putpixel((x, y), (232, 232, 255))
    return image


def skyline(image, level, wall, window, seed):
    pen, rng, x = ImageDraw.Draw(image), np.random.default_rng(seed), -8
    while x < 320:
        width, top = rng.integers(3, 7) * 8 + 4, level + rng.integers(-50, 40)
        pen.rectangle((x, top, x + width, image.height), wall)
        pen.rectangle((x + 8, top - rng.integers(4, 22), x + rng.choice((9, 20)), top), wall)
        for left in range(x + 5, x + width - 4, 8):
            for y in range(top + 8, image.height, 14):
                if rng.random() < 0.3:
                    pen.rectangle((left, y, left + 3, y + 5), window)
        x += width + rng.integers(1, 6)
    return image


def with_disc(image, x, y, radius, colour):
    ImageDraw.Draw(image).circle((x, y), radius, colour)
    return image


def rooftop():
    image = skyline(sky(320, "#101030", "#403068", "#b05878", stars=50), 190, "#302858", "#9878a0", 3)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 286, 320, 320), "#181428")
    pen.rectangle((0, 284, 320, 288), "#585078")
    pen.polygon([(290, 284), (190, 120), (258, 96), (298, 280)], "#887890")
    pen.rectangle((284, 274, 306, 285), "#181428")
    return image


def hero():
    image = Image.new("RGB", (72, 96), KEY)
    pen = ImageDraw.Draw(image)
    pen.polygon([(44, 24), (18, 34), (0, 66), (14, 62), (20, 76), (44, 62)], "#d03840")
    pen.line([(36, 95), (44, 58), (52, 58), (60, 95)], "#101020", 8)
    pen.polygon([(38, 26), (60, 26), (55, 62), (41, 62)], "#3878b8")
    pen.line([(58, 29), (68, 44), (56, 54)], "#3878b8", 6)
    pen.rectangle((41, 56, 55, 59), "#ffd250")
    pen.circle((50, 14), 10, "#e0a878")
    pen.pieslice((39, 2, 61, 24), 150, 350, "#101020")
    pen.rectangle((52, 12, 57, 14), "white")
    return image


def alert():
    image = with_disc(Image.new("RGB", (72, 72), KEY), 35, 35, 35, "#ffd250")
    pen = ImageDraw.Draw(image)
    pen.polygon([(28, 12), (43, 12), (39, 44), (32, 44)], "#181428")
    return with_disc(image, 35, 55, 5, "#181428")


def notes(hertz, each):
    time = np.arange(int(each * RATE)) / RATE
    return np.concatenate([np.sin(2 * np.pi * hz * time) * np.exp(-5 * time / each) for hz in hertz]) * 0.7


def main():
    night = with_disc(
        sky(700, "#080820", "#101038", "#403068", "#c06878", stars=160), 240, 200, 26, "#f0e8c8"
    )
    city = skyline(Image.new("RGB", (320, 760), KEY), 390, "#282450", "#8870a0", 1)
    images = {"s1_sky": night, "s1_city": skyline(city, 520, "#100c20", "#ffd250", 2)}
    images |= {"s2_bg": rooftop(), "s2_hero": hero(), "s2_alert": alert()}
    dawns = (
        ("#181840", "#583870", "#d07060"),
        ("#304880", "#c07888", "#f8b060"),
        ("#4880c0", "#a8c0d8", "#f8e0a0"),
    )
    for number, stops in enumerate(dawns):
        sun = with_disc(sky(360, *stops), 170, 270 - 60 * number, 34, "#fff0c0")
        images[f"s3_dawn{number + 1}"] = skyline(
            sun, 290, "#282040", ("#ffd250", "#a08060", "#484060")[number], 4
        )
    for folder in ("images", "audio"):
        (GAME / folder).mkdir(exist_ok=True)
    for name, image in images.items():
        image.save(GAME / "images" / f"{name}.png", optimize=True)
    soundfile.write(GAME / "audio/bgm.wav", notes((262, 330, 392, 330), 0.3), RATE, "PCM_U8")
    soundfile.write(GAME / "audio/chime.wav", notes((1047, 1568), 0.25), RATE, "PCM_U8")


if __name__ == "__main__":
    main()
