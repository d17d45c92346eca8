"""The editor's changes to a body, and its files, with no window."""

import contextlib
import math
import shutil
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from creatures.body_plans import plan_of, with_anatomy
from creatures.files import creature_from, creature_yaml, read_creature
from storage.documents import Document
from storage.errors import InputError
from storage.shipped import shipped
from storage.yaml_reader import parse_yaml
from viewer.editor import (
    driving,
    fittings,
    forms,
    linkages,
    posing,
    shaping,
    structure,
    topology,
    twins,
)
from viewer.editor.draft import Draft
from viewer.editor.drop import drop_scene
from viewer.editor.messages import side_effects
from viewer.editor.rows import Choice, Field
from viewer.editor.structure import Part

EVERY_KEY = """\
name: "no"  # a comment
description: 'all keys: déjà vu'
habitat: water
links:
  - name: "1e3"
    from: [0.123456789012345, 0]
    to: [0.5, 1e-7]
    mass: 0.1
    radius: 0.02
    friction: 0
    fragile: true
    shapes: [{from: [0.2, 0], to: [0.2, 0.1], radius: 0.01}]
    centre: [0.3, 0.01]
    inertia: 1.5e-5
    width: 0.3
    layer: 0
  - {name: "null", from: [0.5, 0], to: [0.6, -0.2]}
  - {name: wheel, from: [0.3, 0], to: [0.3, 0], radius: 0.05}
joints:
  - {name: j, parent: "1e3", child: "null", at: [0.5, 0.01], angle: 5, limits: [-7.25, 30],
     spring: {ks: 0.001, kd: 0, rest: 2}}
  - {parent: "1e3", child: wheel}
actuators:
  - {joint: wheel, range: [-5, 5], ks: 0.001, kd: 0, max_torque: 1}
  - {type: linear, name: ram, parent: "1e3", child: "null", from: [0.2, 0], to: [0.6, -0.2],
     range: [0.3, 0.5], ks: 10, kd: 1, max_force: 5}
sensors:
  - {type: touch, link: wheel, end: from}
  - {type: angle, joint: wheel, range: [0, 1]}
  - {type: length, actuator: ram, range: [0.1, 0.4]}
  - {type: eye, link: "null", range: [-1, 1]}
"""


def parsed(text):
    return creature_from(Document(parse_yaml(text, "body")[0]))


def typed(body, part, label, text):
    return next(row for row in forms.rows_for(body, part) if row.label == label).edit(text)


@pytest.mark.parametrize("name", ["every-key", *shipped("creature")])
@pytest.mark.parametrize("suffix", [".yaml", ".json"])
def test_opening_and_saving_loses_no_value(tmp_path, name, suffix):
    source = tmp_path / "source.yaml"
    source.write_bytes(
        shipped("creature")[name].read_bytes() if name != "every-key" else EVERY_KEY.encode()
    )
    shutil.copy(shipped("creature")["cat"].with_suffix(".png"), tmp_path)
    Draft.open(str(source)).save(tmp_path / f"copy{suffix}")
    assert read_creature(tmp_path / f"copy{suffix}") == read_creature(source)


def test_one_change_leaves_the_rest_and_the_comments_are_kept(tmp_path):
    path = tmp_path / "body.yaml"
    path.write_text(EVERY_KEY, "utf-8")
    draft = Draft.open(str(path))
    assert draft.save(path) is None and path.read_text("utf-8") == EVERY_KEY
    draft.change(typed(draft.body, Part("links", 0), "mass, kg", "0.25"))
    assert draft.save(path).read_text("utf-8") == EVERY_KEY
    assert read_creature(path) == parsed(EVERY_KEY.replace("mass: 0.1", "mass: 0.25"))
    assert not draft.would_overwrite(path)
    path.write_text("changed by another program")
    assert draft.would_overwrite(path)


def test_the_copy_that_keeps_the_comments_replaces_no_file(tmp_path):
    (path := tmp_path / "body.yaml").write_text(EVERY_KEY, "utf-8")
    (mine := tmp_path / "body.yaml.bak").write_text("mine")
    draft = Draft.open(str(path))
    draft.change(draft.body.replace(name="other"))
    assert draft.save(path).name == "body.yaml.2.bak" and mine.read_text() == "mine"


def test_what_can_be_opened(cli, quick_run):
    assert Draft.open("luxo").path is None  # a shipped file is never written over
    copy = Draft.open(str(quick_run.folder / "champion.json"))
    assert (copy.path, copy.body) == (None, quick_run.champion.creature)
    new = Draft.open("spider.yaml")
    assert (new.path, new.body.name, new.body.links) == (Path("spider.yaml"), "spider", ())
    shutil.copy(shipped("creature")["luxo"], "lamp.yaml")
    assert Draft.open("lamp").path == Path("lamp.yaml")
    for given_name, cause in (
        ("luxxo", "did you mean 'luxo'"),
        ("a/b.yaml", "does not exist"),
        ("luxo", "--export"),
    ):
        outcome = cli("edit", given_name)
        assert outcome.status == 2 and cause in outcome.err


@pytest.mark.parametrize(
    ("part", "label", "text", "cause"),
    [
        (Part("links", 0), "mass, kg", "-1", "above 0"),
        (Part("links", 0), "mass, kg", "0,5", "with a point"),
        (Part("links", 0), "name", "hind-shank", "two links"),
        (Part("links", 0), "name", "", "missing"),
        (Part("joints", 0), "limits, °", "10, 20", "outside these limits"),
        (Part("joints", 0), "limits, °", "40", "2 numbers"),
        (Part("joints", 0), "torque, N·m", "nan", "finite"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(part, label, text, cause):
    with pytest.raises(InputError, match=cause):
        typed(read_creature("bounder"), part, label, text)


def test_only_a_link_with_a_radius_may_shrink_to_a_disc():
    assert typed(read_creature("bounder"), Part("links", 0), "to, m", "-0.24, 0.3").root.length == 0
    with pytest.raises(InputError, match="same point"):
        typed(parsed(EVERY_KEY), Part("links", 1), "to, m", "0.5, 0")


@pytest.mark.parametrize("text", ["-40, 50", "[-40,50]", "−40 50", " -40;50 ", "(-40°, 50°)"])
def test_a_pair_may_be_typed_in_any_usual_way(text):
    body = typed(read_creature("bounder"), Part("joints", 0), "limits, °", text)
    assert body.joints[0].limits == (-40, 50)


def test_a_new_name_reaches_all_that_mention_the_old():
    body = typed(parsed(EVERY_KEY), Part("links", 2), "name", "disc")
    assert body == parsed(EVERY_KEY.replace("wheel", "disc"))


def test_deleting_a_link_takes_only_what_names_it():
    body = structure.remove(parsed(EVERY_KEY), Part("links", 1))
    assert [part.label for part in (*body.joints, *body.actuators)] == ["wheel", "wheel"]
    assert [sensor.type for sensor in body.sensors] == ["touch", "angle"]


def test_resetting_the_motors_takes_the_pistons_sensors_too():
    body = structure.finished(structure.reset(parsed(EVERY_KEY), "actuators"))
    assert [sensor.type for sensor in body.sensors] == ["touch", "angle", "eye"]


def test_stretching_a_link_carries_what_hangs_from_it():
    before = read_creature("bounder")
    body = shaping.move_end(before, "trunk", "to", (0.24, 0.54))
    assert body.link("fore-thigh").from_ == (0.22, 0.53)
    assert body.link("fore-shank").to == (0.25, 0.23)
    assert body.link("trunk").from_ == before.link("trunk").from_


def test_joining_by_a_foot_turns_the_joints_on_the_way_round():
    before = structure.add_link(read_creature("bounder"), (-0.5, 0), (-0.25, 0))
    body = structure.finished(linkages.join(before, "link1", "hind-shank"))
    hip = body.joint("hip")
    assert (body.root.name, body.links) == ("link1", before.links)
    assert (hip.parent, hip.limits, body.anchor(hip)) == ("hind-thigh", (-60, 80), (-0.22, 0.3))
    assert (body.actuators[0].range, body.sensors[2].range) == ((-25, 35), (20, 180))
    with pytest.raises(InputError, match="m apart"):
        linkages.join(body, "link1", "trunk")


def test_crossing_links_are_hinged_where_they_cross():
    body = structure.add_link(structure.add_link(structure.empty(), (0, 0), (1, 1)), (0, 1), (1, 0))
    assert linkages.join(body, "link1", "link2").joints[0].at == (0.5, 0.5)


POINTS = st.tuples(*[st.integers(-3, 3).map(lambda tenths: tenths / 10)] * 2)
STEPS = st.tuples(st.integers(0, 13), st.integers(0, 99), st.integers(0, 99), POINTS, POINTS)


def edited(body, kind, first, second, p, q):
    if not body.links:
        return structure.add_link(body, p, q)
    a, b = (body.links[number % len(body.links)].name for number in (first, second))
    parts = [Part(s, row) for s in ("links", "joints") for row in range(len(getattr(body, s)))]
    parts += [Part("actuators", row) for row in driving.muscles(body)]
    on_a, on_b = shaping.nearest_point(body.link(a), p), shaping.nearest_point(body.link(b), q)

    def use_the_panel():
        rows = forms.rows_for(body, [None, *parts][first % (len(parts) + 1)])
        row = (usable := [row for row in rows if hasattr(row, "edit") or isinstance(row, Choice)])[
            second % len(usable)
        ]
        if isinstance(row, Choice):
            return list(row.edits.values())[first % 3]()
        texts = ["", "0.5", "0, 0", f"{p[0]}, {p[1]}", "wheel"]
        return row.edit(texts[second % 5]) if isinstance(row, Field) else row.edit()

    return [
        lambda: structure.add_link(body, p, q, a if second % 2 else None),
        lambda: structure.remove(body, parts[first % len(parts)]),
        lambda: shaping.move_end(body, a, shaping.ENDS[second % 2], p),
        lambda: linkages.join(body, a, b),
        lambda: posing.pose_limb(body, a, shaping.ENDS[second % 2], p),
        use_the_panel,
        use_the_panel,
        lambda: linkages.add_bridge(body, on_a, on_b, [a], [b]),
        lambda: linkages.add_bridge(body, body.link(a).to, body.link(b).to, [a], [b]),
        lambda: fittings.add_muscle(body, a, on_a, b, on_b),
        lambda: fittings.add_wheel(body, a, on_a, 0.05),
        lambda: fittings.add_wing(body, on_a, q, a),
        lambda: twins.twin_limb_of(body, a),
        lambda: structure.checked(shaping.move_limb(body, a, p, q)),
    ][kind]()


@settings(
    max_examples=60, derandomize=True, phases=[Phase.generate]
)  # shrinking a failure takes minutes
@given(
    st.sampled_from(
        [
            structure.empty(),
            parsed(EVERY_KEY),
            with_anatomy(read_creature("walker")),
            *map(read_creature, ("car", "bird", "jansen")),
        ]
    ),
    st.lists(STEPS, min_size=4, max_size=14),
)
def test_any_edits_leave_a_sound_body_that_undo_and_redo_retrace(start, steps):
    draft, bodies = Draft(start), [start]
    for step in steps:
        with contextlib.suppress(InputError):
            draft.change(edited(draft.body, *step))
        structure.checked(draft.body)
        side_effects(bodies[-1], draft.body)
        bodies += [draft.body] * (draft.body != bodies[-1])
        if plan_of(draft.body):
            assert parsed(creature_yaml(draft.body)) == draft.body
        else:
            assert draft.body.anatomy or len(topology.roots(draft.body)) != 1
    for body in bodies[-2::-1]:
        assert draft.undo() and draft.body == body
    assert not draft.undo() and not draft.unsaved
    for body in bodies[1:]:
        assert draft.redo() and draft.body == body


def test_a_lone_link_falls_as_gravity_says():
    stick = drop_scene(structure.add_link(structure.empty(), (0, 5), (1, 5))).clips[0]
    assert stick.centre(0)[1] - stick.centre(0.2)[1] == pytest.approx(9.81 * 0.2**2 / 2, rel=0.02)
    assert stick.centre(5)[1] == pytest.approx(0.05, abs=0.002)  # its radius


def test_a_dropped_body_holds_its_drawn_pose():
    luxo = drop_scene(read_creature("luxo")).clips[0]
    assert not luxo.has_fallen(5) and math.hypot(*luxo.pose(5).angles) < 25
