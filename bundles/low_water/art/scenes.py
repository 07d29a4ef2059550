"""Every picture of the comic. Each function gives its images by name."""

import numpy as np
from brush import INK, NAVY, PAPER, RED, SKIN, Sheet

MAGENTA, GREEN = "#ff00fe", "#00ff00"


def valley():
    sky, hills, bank = Sheet(320, 440), Sheet(320, 300), Sheet(320, 330)
    sky.bands(0, 440, "#28607c", "#4c8c98", "#90b8a0", "#e0d498", "#f8c070", "#f09850", "#e07848", "#e07848")
    sky.oval("#f8e8b0", 236, 168, 38)
    sky.oval("#fffce8", 236, 168, 30)
    hills.ridge("#c8785c", 40, 18, 1)
    hills.ridge("#98545c", 76, 14, 4)
    hills.ridge("#d8a468", 122, 3, 2)
    hills.cracks("#b47c50", 130, 300, 3)
    hills.oval("#a87450", 190, 172, 126, 30)
    hills.oval("#4c8c98", 190, 173, 116, 24)
    for row, half in enumerate((22, 15, 18, 9, 5)):
        hills.box("#28607c", 208 - half, 178 + 4 * row, 2 * half, 2)
    for x, y in ((104, 170), (130, 182), (262, 176), (146, 160)):
        hills.box("#90b8a0", x, y, 22, 1)
    hills.church(200, 176, 0.95, PAPER, "#c8a488", "#583850")
    bank.shape("#583850", 0, 126, 70, 122, 128, 130, 150, 160, 210, 196, 320, 214, 320, 330, 0, 330)
    bank.shape(INK, 0, 140, 64, 138, 112, 150, 140, 186, 230, 222, 320, 228, 320, 330, 0, 330)
    bank.tree(INK, 14, 140, 44, 5)
    for x in (48, 78):
        bank.oval(INK, x, 113, 10, ring=2)
    bank.line(RED, 2, 48, 113, 57, 98, 74, 98, 62, 113, 48, 113)
    bank.line(RED, 2, 78, 113, 73, 92, 68, 91)
    bank.line(INK, 2, 62, 113, 56, 94, 52, 94, 60, 94)
    bank.ines(104, 128, 1.25)
    return {"sky": sky, "hills": hills, "bank": bank}


def office():
    room, rng = Sheet(320, 240, "#583850"), np.random.default_rng(2)
    for y in range(8, 168, 32):
        for x in range(8, 200, 32):
            room.box("#a06848", x - 4, y - 4, 36, 36)
    for y in range(8, 168, 32):
        for x in range(8, 200, 32):
            room.box(INK, x, y, 28, 28)
            room.box(PAPER, x + 9, y + 29, 10, 2)
            for letter in range(rng.integers(0, 5)):
                room.box(("#c8a488", PAPER)[letter % 2], x + 2 + letter % 2 * 2, y + 25 - 3 * letter, 22, 2)
    room.box("#a06848", 220, 12, 88, 128)
    for x, y in ((226, 18), (266, 18), (226, 78), (266, 78)):
        room.box("#f8e8b0" if y < 50 else "#f8c070", x, y, 36, 56)
    room.box("#784838", 0, 176, 320, 64)
    room.box("#c88858", 0, 176, 320, 3)
    room.shape("#b07848", 226, 179, 302, 179, 250, 240, 120, 240)
    room.line("#784838", 4, 264, 179, 186, 240)
    letter = Sheet(150, 96, MAGENTA)
    letter.shape(INK, 6, 10, 149, 6, 149, 95, 8, 95)
    letter.shape("#f0dca8", 0, 4, 144, 0, 146, 88, 2, 91)
    letter.oval("#dcc088", 26, 68, 17, ring=2)
    letter.box(RED, 114, 8, 22, 26)
    letter.oval(PAPER, 124, 20, 5)
    letter.oval("#887080", 106, 26, 13, ring=1)
    face = Sheet(320, 240)
    face.bands(0, 240, "#f8e8b0", "#f8c070", "#f09850")
    face.shape(NAVY, 10, 240, 30, 196, 76, 176, 130, 180, 166, 206, 176, 240)
    face.shape("#b87050", 80, 140, 120, 150, 120, 186, 102, 202, 78, 180)
    face.line(RED, 12, 142, 190, 84, 244)
    face.shape(PAPER, 74, 174, 102, 202, 88, 212, 66, 182)
    face.shape(PAPER, 122, 178, 102, 202, 118, 210, 130, 182)
    face.oval("#908ca0", 48, 126, 21)
    face.oval("#b8b4c0", 92, 106, 42, 46)
    face.shape(
        SKIN, 100, 80, 138, 78, 142, 104, 154, 126, 143, 131, 143, 146, 136, 164, 120, 167, 96, 152, 86, 124
    )
    face.oval("#b87050", 88, 122, 6, 9)
    face.oval(PAPER, 88, 133, 2)
    face.line("#706c80", 2, 116, 99, 128, 96, 137, 99)
    face.line(INK, 2, 120, 110, 127, 112, 133, 110)
    face.oval(INK, 127, 112, 11, ring=1)
    face.line(INK, 1, 116, 110, 92, 112)
    face.line("#a04838", 2, 128, 146, 134, 144, 143, 144)
    face.line("#b87050", 1, 134, 128, 127, 135, 124, 144)
    face.shape(NAVY, 48, 92, 44, 62, 84, 46, 144, 48, 140, 82)
    face.line(RED, 6, 49, 88, 140, 78)
    face.shape(INK, 104, 85, 140, 80, 166, 94, 138, 93)
    face.oval("#f8d050", 128, 63, 6)
    return {"office": room, "letter": letter, "ines": face}


def dam():
    wall = Sheet(320, 720)
    stains = ["#e0ccac", "#d0b898", "#b8a888", "#98987c", "#748470", "#587064", "#485858"]
    for row in range(45):
        shade = min(6, row * 7 // 42)
        wall.box(stains[shade], 0, row * 16, 320, 16)
        joint = stains[shade + 1] if shade < 6 else "#384448"
        wall.box(joint, 0, row * 16 + 15, 320, 1)
        for x in range(row % 2 * 32, 320, 64):
            wall.box(joint, x, row * 16, 1, 16)
        for x in range(0, 320, 8) if row % 6 == 5 else ():
            wall.box(joint, x, row * 16 + 4 + x * 7 // 8 % 5 * 2, 8, 12 - x * 7 // 8 % 5 * 2)
    for y in range(0, 720, 8):
        wall.box(PAPER, 16, y, 16, 8)
        wall.box(RED if y % 80 == 0 else INK, 16, y, 16 if y % 40 == 0 else 6, 2)
        wall.box("#783828", 72, y + 3, 24, 2)
    for x in (70, 96):
        wall.box("#a04830", x, 0, 3, 720)
    wall.box("#583850", 0, 688, 320, 32)
    climber = Sheet(44, 72, GREEN)
    climber.ines(22, 71, 1.45, climbing=True)
    return {"dam": wall, "climber": climber}


def street():
    sky, far, near = Sheet(960, 240), Sheet(1000, 240), Sheet(1048, 240)
    sky.bands(0, 240, "#70a0a0", "#b8c8a0", "#f0d898", "#f8c070", "#f8c070")
    far.ridge("#d8a078", 112, 14, 7)
    for number, x in enumerate(range(20, 1000, 92)):
        if number != 5:
            far.house(x, 180, 36, 34 + number * 7 % 16, "#b88068", "#a06c64", "#885860")
    far.church(490, 180, 1.3, "#c89078", "#a06c64", "#885860")
    near.box("#c89860", 0, 178, 1048, 62)
    near.cracks("#98683c", 182, 240, 8)
    for x, width, height in ((20, 70, 78), (250, 62, 66), (680, 66, 84), (930, 76, 88)):
        near.shape("#98683c", x, 190, x + width * 1.45, 190, x + width * 1.45 + 36, 202, x + 30, 202)
        near.house(x, 190, width, height, "#e8d4b0", "#a88878", "#483048")
    near.box("#387870", 976, 148, 17, 42)
    near.tree("#483048", 196, 192, 34, 11, width=6)
    near.tree("#483048", 820, 190, 26, 4, width=5)
    near.shape("#386878", 372, 186, 452, 178, 440, 204, 388, 208)
    near.line(PAPER, 2, 373, 188, 450, 181)
    for x in (150, 560, 890):
        near.ines(x, 212, 1.1)
    return {"noon": sky, "far_street": far, "street": near}


def door():
    front, rng = Sheet(320, 240, "#a88878"), np.random.default_rng(5)
    for y in range(0, 240, 16):
        for x in range(-(y % 32), 320, 32):
            front.box(("#e8d4b0", "#d8c0a0", "#c8b898")[rng.integers(3)], x, y, 31, 15)
    front.box("#483048", 24, 16, 120, 224)
    for x in range(32, 136, 21):
        front.box("#387870", x, 24, 20, 216)
        front.box("#285858", x, 200 + x * 7 % 23, 20, 40)
    front.oval(PAPER, 84, 60, 15, 18)
    front.line(NAVY, 3, 87, 71, 87, 49, 76, 65, 92, 65)
    front.box("#c89838", 58, 124, 52, 16)
    front.box(INK, 62, 129, 44, 6)
    front.oval("#c89838", 124, 152, 4)
    front.line(INK, 2, 166, 84, 166, 92, 146, 88)
    jar = Sheet(40, 76)
    jar.line(INK, 1, 20, 0, 6, 24, 34, 24, 20, 0)
    jar.box("#70b0a8", 4, 30, 32, 42)
    jar.box("#70b0a8", 7, 26, 26, 49)
    jar.box(RED, 6, 20, 28, 8)
    jar.shape(PAPER, 13, 34, 29, 37, 26, 70, 10, 67)
    jar.box("#d8f0e0", 7, 34, 2, 24)
    return {"door": front, "jar": jar}


def storm():
    images = {}
    skies = (("#70a0a0", "#f0d898"), ("#688090", "#c8b898"), ("#485070", "#888090"), ("#282848", "#485070"))
    for number, (high, low) in enumerate(skies):
        sheet = images[f"clouds_{number + 1}"] = Sheet(320, 240)
        sheet.bands(0, 240, high, low, low)
        for layer, colour in enumerate(("#585878", "#383858")):
            for x in range(0, 360, 70):
                sheet.cloud(colour, x + layer * 30 - number * 9, number * 26 - 6 - layer * 30 + x % 3 * 8, 30)
        sheet.ridge("#383050", 206, 8, 3)
        sheet.church(226, 240, 1.9, "#685068", "#483850", INK)
    bolt = images["bolt"] = Sheet(70, 150)
    bolt.shape(
        "#fffce8", 40, 0, 54, 0, 34, 48, 50, 48, 22, 100, 34, 100, 4, 149, 18, 108, 6, 108, 30, 58, 16, 58
    )
    night = images["wet_dam"] = Sheet(320, 240)
    wall = np.asarray(dam()["dam"].image)[288:528] * (0.42, 0.46, 0.72, 1)
    night.image.frombytes(wall.astype(np.uint8).tobytes())
    flood = images["flood"] = Sheet(320, 140)
    for level, colour in ((12, "#b8d8e0"), (16, "#386888"), (44, "#284868")):
        flood.ridge(colour, level, 6, level // 20, step=9)
    return images


def kitchen():
    room = Sheet(320, 240, "#282848")
    for y in range(0, 240, 16):
        for x in range(-(y % 32), 320, 32):
            room.box("#303458", x, y, 31, 15)
    room.box(INK, 62, 50, 196, 134)
    room.box("#f8c070", 70, 58, 180, 118)
    room.shape("#f8e8b0", 152, 78, 168, 78, 222, 175, 98, 175)
    room.line(INK, 1, 160, 58, 160, 70)
    room.shape(RED, 154, 68, 166, 68, 174, 79, 146, 79)
    room.shape(NAVY, 80, 175, 86, 132, 108, 126, 118, 146, 144, 152, 142, 159, 112, 158, 112, 175)
    room.oval("#908ca0", 90, 114, 6)
    room.oval("#b8b4c0", 102, 110, 12)
    room.shape(SKIN, 102, 104, 113, 103, 118, 114, 114, 116, 112, 124, 101, 122)
    room.shape("#587048", 242, 175, 238, 140, 216, 130, 204, 148, 176, 153, 178, 160, 208, 160, 208, 175)
    room.oval(SKIN, 212, 118, 12)
    room.shape(SKIN, 202, 114, 196, 123, 204, 125)
    room.shape("#fffce8", 201, 126, 216, 122, 218, 112, 225, 114, 222, 128, 206, 138)
    for x, y in ((109, 111), (205, 117)):
        room.box(INK, x, y, 2, 2)
    room.oval(SKIN, 148, 156, 6, 3)
    room.oval(SKIN, 172, 157, 6, 3)
    room.box("#784838", 108, 160, 104, 6)
    room.box("#784838", 156, 166, 8, 10)
    room.box("#70b0a8", 154, 142, 12, 18)
    room.box("#585878", 54, 182, 212, 7)
    lake = Sheet(320, 240)
    lake.bands(0, 150, "#384878", "#8878a0", "#e8a898", "#f8d8a8")
    lake.ridge("#687098", 104, 12, 1)
    lake.ridge("#487868", 128, 8, 4)
    lake.bands(150, 240, "#e8c8b0", "#88a0b0", "#486890", "#384878")
    lake.line(INK, 2, 200, 172, 200, 152)
    lake.line(INK, 2, 195, 158, 206, 158)
    for radius in (8, 18, 30):
        lake.oval("#f8d8a8", 200, 173, radius, radius / 5, ring=1)
    return {"kitchen": room, "lake": lake}


SCENES = (valley, office, dam, street, door, storm, kitchen)
