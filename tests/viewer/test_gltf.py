"""Exported .glb files, as Khronos's validator and an independent reader see them."""

import io
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pygltflib
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

import evogait
from creatures import geometry
from storage.shipped import shipped
from tests.support import ROOT
from tests.viewer.bodies import CAR, DOG, FLYER, untrained
from viewer import theme
from viewer.export.glb import Glb
from viewer.figure import CreatureFigure

VALIDATOR = ROOT / "build" / "gltf-validator" / "node_modules" / "gltf-validator"
FEW = {"trials.report": 1}
SHIPPED = list(shipped("champion"))


def settings(name):
    """One trial saves time. Irregular gaits need more trials, or a longer one, to repeat a pose."""
    longer = FEW | {"task.duration": 15}
    return {"cart-2": {}, "dog-hurdles": longer, "dog-stairs": longer}.get(name, FEW)


class Model:
    """A file as pygltflib reads it."""

    def __init__(self, path):
        self.file = pygltflib.GLTF2().load(path)
        self.nodes = {n.extras.get("link"): index for index, n in enumerate(self.file.nodes)}
        self.parents = {c: index for index, n in enumerate(self.file.nodes) for c in n.children}
        self.facts = self.file.nodes[self.file.scenes[0].nodes[0]].extras

    def array(self, index):
        accessor = self.file.accessors[index]
        view = self.file.bufferViews[accessor.bufferView]
        data = self.file.binary_blob()[view.byteOffset :][: view.byteLength]
        kind = "<f4" if accessor.componentType == pygltflib.FLOAT else "<u2"
        return np.frombuffer(data, kind).reshape(accessor.count, -1).astype(float)

    def keys(self, title):
        """The times, and the values for each node and property."""
        (animation,) = (each for each in self.file.animations if each.name == title)
        values = {
            (c.target.node, c.target.path): self.array(animation.samplers[c.sampler].output)
            for c in animation.channels
        }
        return self.array(animation.samplers[0].input)[:, 0], values

    def in_world(self, values, node, points):
        """Points in a node's frame, at each key, and the node's turn."""
        turn = Rotation.identity()
        while node is not None:
            own = Rotation.from_quat(values.get((node, "rotation"), (0, 0, 0, 1)))
            points, turn = own.apply(points) + values[node, "translation"], own * turn
            node = self.parents.get(node)
        return points, turn


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gltf")
    bodies = {"wagon": CAR, "doodle": DOG, "flyer": FLYER}
    made = {name: untrained(body, "sine") for name, body in bodies.items()}
    for name, champion in (dict(zip(SHIPPED, SHIPPED, strict=True)) | made).items():
        evogait.replay(champion, export=folder / f"{name}.glb", overrides=settings(name))
    return folder


def test_the_validator_finds_nothing(files):
    if not (shutil.which("node") and VALIDATOR.exists()):
        pytest.skip("needs Node.js, and the validator that .ci/gltf-validator installs")
    paths, script = sorted(files.iterdir()), Path(__file__).with_name("validate_gltf.js")
    said = subprocess.run(["node", script, VALIDATOR, *paths], capture_output=True, check=True)
    assert json.loads(said.stdout) == [[]] * len(paths) and len(paths) > len(SHIPPED)


def test_the_cars_loop_is_blended_since_rough_ground_never_repeats_a_pose(files):
    assert Model(files / "car.glb").facts["blended"]


def test_the_leaping_dogs_loop_nearly_closes_though_no_two_hurdles_are_alike(tmp_path):
    evogait.replay("dog-hurdles", export=tmp_path / "dog.glb", overrides=FEW)
    assert Model(tmp_path / "dog.glb").facts["seam"] < 5


@pytest.mark.parametrize(
    "name", [name for name in SHIPPED if name != "car" and "agile" not in name]
)
def test_a_reader_recovers_the_poses_of_a_stride_that_closes(name, files):
    model, trace = Model(files / f"{name}.glb"), evogait.trace(name, overrides=settings(name))
    times, values = model.keys("root motion loop")
    rows = np.searchsorted(trace.time, model.facts["start"] + times - 1e-4)
    assert not model.facts["blended"] and np.array_equal(np.diff(rows), np.ones(len(rows) - 1))
    creature = evogait.load_champion(name).creature
    for index, link in enumerate(creature.links):
        node = model.nodes[link.name]
        centres, turns = model.in_world(values, node, model.file.nodes[node].extras["centre"])
        recorded = trace.positions[rows, index] - model.facts["origin"]
        assert np.hypot(*(centres[:, :2] - recorded).T).max() < 1e-3
        wanted = Rotation.from_rotvec(np.outer(trace.angles[rows, index], (0, 0, 1)), degrees=True)
        assert np.degrees((turns * wanted.inv()).magnitude()).max() < 0.5
        first, last = Rotation.from_quat(values[node, "rotation"][[0, -1]])
        assert np.degrees((first * last.inv()).magnitude()) < 2
    for joint in creature.tree_joints:
        assert model.parents[model.nodes[joint.child]] == model.nodes[joint.parent]
    swing, usual = (np.ptp(trace.angles[each], axis=0).max() for each in (rows, slice(240, 480)))
    assert swing > 0.25 * usual  # a stride, and not a moment's rest


def test_an_agile_champion_has_five_clips_that_stay_in_place(files):
    model = Model(files / "dog-agile.glb")
    clips = {each.name: each.extras for each in model.file.animations[2:]}
    assert list(clips) == ["idle", "walk", "run", "back", "jump"]
    assert (
        clips["back"]["speed"]
        < clips["idle"]["speed"]
        < clips["walk"]["speed"]
        < clips["run"]["speed"]
    )
    trunk = {k: model.in_world(model.keys(k)[1], model.nodes["trunk"], (0, 0, 0))[0] for k in clips}
    assert all(np.abs(trunk[k][-1] - trunk[k][0]).max() < 0.05 for k in clips if clips[k]["loops"])
    assert trunk["jump"][:, 1].max() > trunk["idle"][:, 1].max() + 0.1


def test_a_stride_is_one_hop_and_travels_only_with_root_motion(files):
    model, trace = Model(files / "luxo.glb"), evogait.trace("luxo", overrides=FEW)
    (times, still), (_, moving) = model.keys("in place loop"), model.keys("root motion loop")
    landings = np.diff(trace.contacts[:, 0].astype(int)) > 0
    assert times[-1] == pytest.approx(np.median(np.diff(trace.time[1:][landings])), rel=0.1)
    head = model.nodes["head"]
    (stays, _), (goes, _) = (model.in_world(each, head, (0, 0, 0)) for each in (still, moving))
    assert np.abs(stays[-1] - stays[0]).max() < 0.01
    assert (goes[-1, 0] - goes[0, 0]) / times[-1] == pytest.approx(trace.speed, rel=0.15)
    assert moving[0, "translation"][-1, 1] == 0


def test_meshes_are_closed_solids_of_the_links_shapes(files):
    model, creature = Model(files / "walker.glb"), evogait.load_champion("walker").creature
    for joint in creature.joints:
        link, node = creature.link(joint.child), model.file.nodes[model.nodes[joint.child]]
        (mesh,) = model.file.meshes[node.mesh].primitives
        points, capsules = model.array(mesh.attributes.POSITION), geometry.capsules(creature, link)
        outline = points[np.abs(points[:, 2]) < 1e-6, :2] + creature.anchor(joint)
        assert all(min(abs(geometry.gap_to(c, p)) for c in capsules) < 1e-5 for p in outline)
        corners = points[model.array(mesh.indices).astype(int).reshape(-1, 3)]
        volume = sum(
            np.pi * r**2 * (np.hypot(*np.subtract(a, b)) + 4 / 3 * r) for a, b, r in capsules
        )
        assert np.linalg.det(corners).sum() / 6 == pytest.approx(volume, rel=0.05)


def test_each_of_the_cats_links_shows_its_picture_where_the_windows_draw_it(files):
    model = Model(files / "cat.glb")
    figure, depths = CreatureFigure(evogait.load_champion("cat").creature), []
    values = model.keys("in place loop")[1]
    for piece in figure.pieces(theme.INK):
        node = model.nodes[figure.creature.links[piece.link].name]
        (card,) = model.file.meshes[model.file.nodes[node].mesh].primitives
        points = model.array(card.attributes.POSITION)
        arms = points[:3] - model.file.nodes[node].extras["centre"]
        assert arms[:, :2] == pytest.approx(
            piece.cutout.corners - figure.centres[piece.link], abs=1e-6
        )
        assert model.array(card.attributes.TEXCOORD_0)[:3].tolist() == [[0, 0], [1, 0], [0, 1]]
        texture = model.file.materials[card.material].pbrMetallicRoughness.baseColorTexture.index
        view = model.file.bufferViews[
            model.file.images[model.file.textures[texture].source].bufferView
        ]
        image = Image.open(
            io.BytesIO(model.file.binary_blob()[view.byteOffset :][: view.byteLength])
        )
        small = [np.int16(k.convert("RGBa").resize((8, 8))) for k in (image, piece.cutout.image)]
        assert np.abs(small[0] - small[1]).max() < 12
        depths.append(model.in_world(values, node, points[0])[0][0, 2])
    assert len(depths) == 16 and (np.diff(depths) > 0).all()


def test_a_links_material_has_its_colour_and_is_no_metal(tmp_path):
    evogait.replay("twolink", export=tmp_path / "a.glb", overrides=FEW | {"creature.colour": "red"})
    surface = Model(tmp_path / "a.glb").file.materials[0].pbrMetallicRoughness
    assert (surface.baseColorFactor, surface.metallicFactor) == (pytest.approx([1, 0, 0, 1]), 0)


def test_a_gait_that_never_repeats_is_closed_with_a_warning(tmp_path, caplog):
    rough = {"world.terrain.roughness": 0.05, **FEW}
    evogait.replay("bounder", export=tmp_path / "a.glb", overrides=rough, duration=0.7)
    model = Model(tmp_path / "a.glb")
    assert model.facts["blended"] and "does not repeat exactly" in caplog.text
    for (_, path), keys in model.keys("in place loop")[1].items():
        same = keys[-1] * (np.sign(keys[0] @ keys[-1]) if path == "rotation" else 1)
        assert same == pytest.approx(keys[0], abs=1e-5)


@pytest.mark.parametrize(
    ("words", "cause"), [(["bounder"], "one creature"), (["--duration", 0.01], "no stride")]
)
def test_what_cannot_be_a_loop_is_refused(cli, words, cause):
    Path("a.glb").write_text("older")
    outcome = cli("replay", "luxo", *words, "--export", "a.glb", "--set", "trials.report=1")
    assert outcome.status == 2 and cause in outcome.err and Path("a.glb").read_text() == "older"


def test_keys_are_close_enough_for_a_fast_wheel_to_turn_the_right_way(tmp_path):
    motors = [{"type": "speed", "joint": k, "range": [-8000, -7900]} for k in ("rear", "front")]
    settings = ["controller.rate=30", "world.friction=0"]
    champion = untrained(CAR | {"actuators": motors}, "mlp", settings)
    evogait.replay(champion, export=tmp_path / "a.glb", duration=4)
    model = Model(tmp_path / "a.glb")
    times, values = model.keys("in place loop")
    turns = Rotation.from_quat(values[model.nodes["rear"], "rotation"])
    steps = (turns[1:] * turns[:-1].inv()).as_rotvec(degrees=True)[:, 2]  # the shorter way round
    assert steps.sum() / times[-1] == pytest.approx(-7950, rel=0.05) and steps.min() > -90


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("back-wheel", "back wheel"),
        ("Back_Wheel_2", "Back Wheel_2"),
        ("spine-col", "spine col"),
        ("tail-rigid.1", "tail rigid.1"),
        ("a$noimp-b", "a noimp-b"),
        ("wheel", "wheel"),
        ("left-wheel-arm", "left-wheel-arm"),
        ("neck-collar", "neck-collar"),
    ],
)
def test_no_name_is_an_order_to_godot(name, written):
    glb = Glb()
    glb.node(name, None)
    assert f'"name":"{written}"'.encode() in glb.to_bytes()


def test_each_clip_has_a_name_that_godot_loops(files):
    assert [each.name[-5:] for each in Model(files / "car.glb").file.animations] == [" loop"] * 2
