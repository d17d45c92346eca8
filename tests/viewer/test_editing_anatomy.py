"""The editor finds a body's limbs as it is drawn, and keeps an `anatomy` through every edit."""

import pytest

from creatures.body_plans import body_plan, with_anatomy
from creatures.files import read_creature
from storage.errors import InputError
from tests.viewer.test_editing import EVERY_KEY, parsed, typed
from tests.viewer.test_layout import check_text
from viewer.editor import forms, linkages, structure
from viewer.editor.draft import Draft
from viewer.editor.editor_view import EditorView
from viewer.editor.structure import Part
from viewer.editor.twins import add_twin
from viewer.window import SIZE, canvas_for


@pytest.fixture
def dog():
    return with_anatomy(read_creature("dog"))


def link(body, name):
    return Part("links", body.link_index(name))


def pressed(body, part, label):
    return next(row for row in forms.rows_for(body, part) if row.label.startswith(label)).edit()


def saved(body, folder):
    Draft(body).save(folder / "body.yaml")
    return read_creature(folder / "body.yaml")


def test_renaming_links_renames_them_in_the_anatomy(dog, tmp_path):
    for old, new in (("trunk", "back"), ("left-thigh", "ham"), ("left-hind-paw", "pad")):
        dog = typed(dog, link(dog, old), "name", new)
    given = saved(dog, tmp_path).anatomy
    assert (given.trunk, given.pairs[0], given.feet[0]) == ("back", ("ham", "right-thigh"), "pad")
    assert given == body_plan(dog.replace(anatomy=None)).anatomy()


def test_a_body_that_is_split_and_joined_again_has_lost_nothing(dog, tmp_path):
    split = structure.checked(structure.remove(dog, Part("joints", dog.joint_index("left-hip"))))
    assert forms.rows_for(split, None) and forms.rows_for(split, link(dog, "left-thigh"))
    assert saved(linkages.join(split, "trunk", "left-thigh"), tmp_path).anatomy == dog.anatomy


def test_the_rest_of_a_limb_takes_the_place_of_its_deleted_first_link(dog, tmp_path):
    body = linkages.join(structure.remove(dog, link(dog, "left-thigh")), "trunk", "left-shank")
    given = saved(body, tmp_path).anatomy
    assert given.pairs[0] == ("left-shank", "right-thigh") and given.feet == dog.anatomy.feet


def test_deleting_a_whole_limb_takes_its_foot_and_its_pair(dog, tmp_path):
    for name in ("left-forepaw", "left-forearm", "left-arm"):
        dog = structure.remove(dog, link(dog, name))
    given = saved(dog, tmp_path).anatomy
    assert given.pairs == (("left-thigh", "right-thigh"),) and len(given.feet) == 3


def test_a_new_leg_joins_the_listed_limbs_and_can_be_given_a_foot(dog):
    body = structure.add_link(dog, (0, 0.5), (0, 0.02), "trunk")
    body = pressed(body, link(body, "link1"), "foot")
    assert [leg.feet for leg in body_plan(body).legs if leg.name == "link1"] == [("link1",)]


def test_an_anatomy_that_no_longer_fits_is_named_and_can_be_dropped(dog, tmp_path):
    with pytest.raises(InputError, match="anatomy does not fit: 'tail' is the trunk"):
        pressed(dog, link(dog, "tail"), "Make it the trunk")
    split = structure.remove(dog, Part("joints", dog.joint_index("left-hip")))
    grafted = linkages.join(split, "tail", "left-thigh")
    with pytest.raises(InputError, match="anatomy does not fit"):
        saved(grafted, tmp_path)
    assert saved(pressed(grafted, None, "Find it all"), tmp_path).anatomy is None


@pytest.mark.parametrize("prepare", [lambda body: body, with_anatomy])
def test_a_twin_makes_a_pair_with_the_same_motors_and_sensors(prepare, tmp_path):
    before = prepare(read_creature("bounder"))
    body = saved(pressed(before, link(before, "hind-shank"), "Give its limb a twin"), tmp_path)
    ((far, near),) = body_plan(body).pairs
    assert (far.feet, near.feet) == (("far-hind-shank",), ("hind-shank",))
    motors = {motor.joint: motor for motor in body.actuators}
    assert motors["far-hip"].replace(joint="hip") == motors["hip"]
    assert {"touch far-hind-shank.to", "touch hind-shank.to"} <= {s.label for s in body.sensors}


def test_a_twin_has_a_piston_of_its_own():
    body = add_twin(parsed(EVERY_KEY), "null")
    assert (body.actuators[-1].name, body.actuators[-1].child) == ("far-ram", "far-null")
    assert "far-ram" in [getattr(sensor, "actuator", "") for sensor in body.sensors]


def test_the_board_marks_what_it_finds_in_the_middle_of_a_drag():
    body = structure.add_link(structure.empty(), (0, 0.5), (0, 0.25))
    body = structure.add_link(body, (0, 0.25), (-0.05, 0), "link1")
    view, canvas = EditorView(Draft(body), None), canvas_for(SIZE)

    def tags():
        view.draw(canvas)
        check_text(canvas)
        return [words for words, _ in canvas.written if words in ("trunk", "foot", "pair 1")]

    assert tags() == ["foot", "trunk"]
    view.key("d")
    view.press(view.board.camera.spot((0, 0.25)))
    view.move(view.board.camera.spot((0.05, 0)))
    view.advance(0)
    assert tags() == ["foot", "foot", "trunk", "pair 1"] and view.draft.body == body


def test_a_second_click_reaches_the_far_limb(dog):
    view = EditorView(Draft(dog), None)
    view.draw(canvas_for(SIZE))
    spot = view.board.camera.spot((-0.245, 0.225))
    near = view.board.part_at(spot)
    far = view.board.part_at(spot, near)
    assert (near, far) == (link(dog, "right-shank"), link(dog, "left-shank"))
