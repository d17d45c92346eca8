"""A simple four-legged drawing, and a body that fits it."""

import numpy as np
from PIL import Image, ImageDraw

BLUE, GREEN, RED, BLACK = (40, 90, 220), (30, 170, 60), (220, 40, 40), (20, 20, 20)
ORIGIN, SCALE = (200, 280), 500


def beast(background=(0, 0, 0, 0)):
    """A blue body with a white spot, on a green hind leg and a red foreleg."""
    picture = Image.new("RGBA", (400, 300), background)
    pen = ImageDraw.Draw(picture)
    for x, colour in ((110, GREEN), (290, RED)):
        pen.rounded_rectangle((x - 16, 100, x + 16, 279), 15, colour, BLACK, 3)
    pen.rounded_rectangle((60, 50, 340, 149), 48, BLUE, BLACK, 3)
    pen.ellipse((180, 80, 220, 120), "white")
    return picture


def photo(size=(800, 600), seed=0):
    """The beast on a sheet that lies on a table, under a warm lamp that fades to one side."""
    table = Image.new("RGB", (480, 360), (110, 70, 40))
    table.paste(beast("white"), (40, 30))
    light = np.linspace(0.9, 0.65, size[0], dtype=np.float32)[:, None] * np.float32([1, 0.95, 0.85])
    grain = np.random.default_rng(seed).integers(-6, 7, (*size[::-1], 1), np.int8)
    return Image.fromarray((np.asarray(table.resize(size)) * light + grain).astype(np.uint8))


def body(skin, **more):
    """A creature's data, with a pair of two-part legs under each of the beast's."""
    links = [{"name": "trunk", "from": [-0.18, 0.36], "to": [0.18, 0.36], "radius": 0.05}]
    joints = []
    for end, x in (("hind", -0.18), ("fore", 0.18)):
        for side, layer in (("far", -1), ("near", 1)):
            thigh, shin = f"{side}-{end}-thigh", f"{side}-{end}-shin"
            for name, parent, top, bottom in (
                (thigh, "trunk", 0.36, 0.16),
                (shin, thigh, 0.16, 0.03),
            ):
                ends = {"from": [x, top], "to": [x, bottom]}
                links.append({"name": name, **ends, "radius": 0.03, "layer": layer})
                joints.append({"parent": parent, "child": name, "limits": [-80, 80]})
    placed = skin and {"image": str(skin), "origin": list(ORIGIN), "pixels_per_metre": SCALE}
    return {"name": "beast", "links": links, "joints": joints, "skin": placed} | more
