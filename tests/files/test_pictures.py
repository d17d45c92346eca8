"""A skin's picture is read however it was saved, and travels with its creature."""

import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image, ImageCms, ImageDraw

import evogait
from creatures.files import creature_yaml
from creatures.skins import extent
from storage.pictures import data_url_bytes, stored_picture
from tests import drawings
from tests.drawings import BLUE, GREEN, RED, beast
from tests.files.support import SAMPLES
from tests.support import QUICK_SHAPES

SPOTS = {(-0.1, 0.36): BLUE, (-0.18, 0.1): GREEN, (0.18, 0.1): RED, (0, 0.36): (255, 255, 255)}
BETWEEN_THE_LEGS = 0, 0.1


def colour_at(creature, point):
    """The skin's RGBA at a point of the creature, m."""
    picture = stored_picture(creature.skin.image)
    low, high = np.array(extent(creature.skin, creature, creature.links))
    return picture.getpixel(tuple(((point - low) / (high - low) * picture.size).astype(int)))


def wearing(path, **skin):
    data = drawings.body(path)
    return evogait.load_creature(data | {"skin": data["skin"] | skin})


def shows_the_beast(creature, tolerance=12, grey=False):
    for point, colour in SPOTS.items():
        wanted = [np.dot(colour, (0.299, 0.587, 0.114))] * 3 if grey else colour
        assert colour_at(creature, point) == pytest.approx((*wanted, 255), abs=tolerance)
    assert colour_at(creature, BETWEEN_THE_LEGS)[3] == 0


@pytest.mark.parametrize(
    ("name", "convert"),
    [
        ("alpha.png", lambda: beast()),
        ("palette.png", lambda: beast().quantize(8)),
        ("palette.gif", lambda: beast("white").convert("RGB")),
        ("print.jpg", lambda: beast("white").convert("CMYK")),
        ("print.tif", lambda: beast("white").convert("CMYK")),
        ("on-yellow.webp", lambda: beast((250, 230, 90))),
        ("grey.png", lambda: beast("white").convert("L")),
        ("grey-alpha.png", lambda: beast().convert("LA")),
        ("grey-16.png", lambda: Image.fromarray(np.uint16(beast("white").convert("L")) * 257)),
    ],
)
def test_each_kind_of_picture_comes_out_right(tmp_path, name, convert):
    convert().save(tmp_path / name)
    shows_the_beast(wearing(tmp_path / name), grey="grey" in name)


@pytest.mark.parametrize(("tag", "stored"), [(3, 180), (6, 90), (8, 270)])
def test_a_photo_is_turned_by_its_tag(tmp_path, tag, stored):
    (exif := Image.Exif())[0x112] = tag
    beast("white").convert("RGB").rotate(stored, expand=True).save(tmp_path / "a.jpg", exif=exif)
    shows_the_beast(wearing(tmp_path / "a.jpg"))


def test_a_large_photo_loses_its_table_paper_size_and_metadata(tmp_path):
    (exif := Image.Exif())[0x10F] = "Secret phone"
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    photo = drawings.photo((2000, 1500)).resize((4000, 3000), Image.Resampling.NEAREST)
    photo.save(tmp_path / "secret.jpg", exif=exif, comment="Secret place", icc_profile=profile)
    scale = 4000 / 480
    creature = wearing(
        tmp_path / "secret.jpg", origin=[240 * scale, 310 * scale], pixels_per_metre=500 * scale
    )
    shows_the_beast(creature, tolerance=30)
    assert np.divide(creature.skin.box, scale) == pytest.approx((100, 80, 381, 310), abs=3)
    stored = data_url_bytes(creature.skin.image) + json.dumps(creature.plain()).encode()
    assert b"secret" not in stored.lower() and b"EXIF" not in stored[:64] and b"ICCP" not in stored
    assert len(creature.skin.image) < 400_000


def test_even_noise_is_stored_small(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (700, 700, 4), np.uint8)
    Image.fromarray(noise).save(tmp_path / "a.tif")
    assert len(wearing(tmp_path / "a.tif").skin.image) < 300_000


def test_an_outline_with_a_gap_keeps_its_inside_and_a_signature_goes(tmp_path):
    page = Image.new("RGB", (800, 600), "white")
    ImageDraw.Draw(page).arc((200, 100, 600, 400), 1, 359, "grey", 4)
    ImageDraw.Draw(page).line((30, 560, 120, 570), "blue", 4)
    page.save(tmp_path / "a.png")
    skin = wearing(tmp_path / "a.png").skin
    assert skin.box == pytest.approx((200, 100, 601, 401), abs=3)
    assert stored_picture(skin.image).getpixel((200, 150)) == (255, 255, 255, 255)


def test_the_paper_stays_if_asked_or_if_there_is_no_drawing(tmp_path):
    beast("white").save(tmp_path / "a.png")
    Image.new("RGB", (40, 30), RED).save(tmp_path / "plain.png")
    assert colour_at(wearing(tmp_path / "a.png", keep_paper="yes"), BETWEEN_THE_LEGS)[3] == 255
    assert wearing(tmp_path / "plain.png").skin.box == (0, 0, 40, 30)


def png_that_claims(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    chunks = (
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c))
        for c in (header, b"IDAT")
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (Path.unlink, "no such file"),
        (lambda path: (path.unlink(), path.mkdir()), "not a file"),
        (lambda path: path.write_text("hello"), "no picture"),
        (lambda path: path.write_bytes(path.read_bytes()[:700]), "damaged"),
        (lambda path: path.write_bytes(png_that_claims(9_000)), "64 megapixels"),
        (lambda path: path.write_bytes(png_that_claims(90_000)), "64 megapixels"),
        (lambda path: Image.new("RGBA", (9, 9)).save(path), "see-through"),
    ],
)
def test_a_bad_picture_is_refused_with_its_name_and_line(cli, spoil, cause):
    beast().save("a.png")
    spoil(Path("a.png"))
    Path("body.yaml").write_text("skin: a.png\nlinks: [{name: a, from: [0, 0], to: [1, 0]}]\n")
    outcome = cli("check", "body.yaml")
    assert outcome.status == 2
    assert all(words in outcome.err for words in ("body.yaml, line 1", "a.png", cause))


def test_a_photo_in_the_wrong_format_or_place_is_told_where_to_go(cli):
    Path("a.HEIC").write_bytes(b"\0\0\0\x18ftypheic")
    assert "save it as PNG, JPEG" in cli("edit", "a.HEIC").err
    beast().save("a.png")
    assert "`evogait edit`" in cli("evolve", "sprint", "--creature", "a.png").err


def test_a_champion_with_a_damaged_picture_is_refused():
    data = evogait.load_champion("cat").plain()
    data["creature"]["skin"]["image"] = data["creature"]["skin"]["image"][:999]
    with pytest.raises(evogait.InputError, match=r"creature\.skin\.image: .*damaged"):
        evogait.load_champion(data)


def test_a_file_names_its_picture_from_its_folder_and_a_flag_from_the_working_one(cli):
    Path("art").mkdir()
    beast().save("art/a.png")
    Image.new("RGB", (8, 8), RED).save("a.png")
    Path("art/config.yaml").write_text(yaml.dump({"creature": drawings.body("a.png")}))
    shows_the_beast(evogait.load_config("art/config.yaml").creature)
    changed = evogait.load_config("art/config.yaml", overrides=["creature.skin.image=a.png"])
    assert changed.creature.skin.box == (0, 0, 8, 8)
    shows_the_beast(wearing("art\\a.png"))


def test_dressing_a_champion_changes_no_physics_and_it_stays_one_file(cli):
    beast().save("a.png")
    few = ["trials.report=1", "task.duration=1"]
    dressing = ["creature.skin=a.png", "creature.skin.pixels_per_metre=300"]
    evogait.load_champion("dog-run", overrides=few + dressing).save("dressed.json")
    Path("a.png").unlink()
    assert evogait.load_champion("dressed.json").creature.skin.pixels_per_metre == 300
    bare, dressed = evogait.trace("dog-run", overrides=few), evogait.trace("dressed.json")
    assert np.array_equal(bare.positions, dressed.positions)


def test_a_search_is_the_same_with_a_skin_and_reshaped_links_keep_their_pictures(cli):
    beast().save("a.png")
    bare, dressed = (
        evogait.evolve(
            "reshape", creature=drawings.body(skin), overrides=QUICK_SHAPES, audit=False, workers=1
        ).champion
        for skin in (None, "a.png")
    )
    assert bare.genome == dressed.genome
    shows_the_beast(dressed.creature)
    drawn = [(tuple(link["from"]), tuple(link["to"])) for link in drawings.body(None)["links"]]
    assert [(link.bind.from_, link.bind.to) for link in dressed.creature.links] == drawn


def test_new_copies_the_cat_with_its_picture(cli):
    assert cli("new", "pets/my, tom", "--from", "cat").status == 0
    assert (
        evogait.load_config("pets/my, tom.yaml").creature.skin == evogait.load_creature("cat").skin
    )


def test_a_picture_is_written_to_yaml_and_read_back_as_it_is(tmp_path):
    creature = evogait.load_creature(SAMPLES / "skinned.yaml")
    (tmp_path / "a.yaml").write_text(creature_yaml(creature))
    assert evogait.load_creature(tmp_path / "a.yaml") == creature


def test_a_stored_skin_still_opens():
    creature = evogait.load_creature(SAMPLES / "skinned.yaml")
    shows_the_beast(creature)
    assert creature.links[1].bind and stored_picture(creature.links[2].skin.image).size == (4, 8)
