"""Files in the forms that only older releases of MuJoCo read."""

import mujoco
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evogait
from creatures import geometry

STILT = """<mujoco model="stilt">{head}
  <worldbody>
    <body name="trunk" {trunk}>
      <joint name="x" type="slide" axis="1 0 0"/><joint name="z" type="slide"/>
      <joint name="pitch" axis="0 1 0"/>
      <geom type="capsule" fromto="{spine}" size="0.04"/>
      <body name="leg" {leg}>
        <joint name="hip" axis="0 1 0" pos="{hip}" limited="true" range="-50 50"/>
        <geom type="capsule" fromto="{shin}" size="0.03" {extra}/>
      </body>
    </body>
  </worldbody>
  <actuator><motor joint="hip" gear="20" ctrllimited="true" ctrlrange="-1 1"/></actuator>
</mujoco>"""
LOCAL = {"head": "", "trunk": 'pos="0 0 0.8"', "spine": "0 0 0.2 0 0 -0.2", "extra": ""}
LOCAL |= {"leg": 'pos="0 0 -0.2"', "hip": "0 0 0", "shin": "0 0 0 0.1 0 -0.5"}
GLOBAL = {"head": '<compiler coordinate="global"/>', "spine": "0 0 1 0 0 0.6"}
GLOBAL |= {"leg": 'pos="0 0 0.6"', "hip": "0 0 0.6", "shin": "0 0 0.6 0.1 0 0.1"}
RETIRED = '<option collision="predefined"/>'


def stilt(folder, **parts):
    path = folder / "stilt.xml"
    path.write_text(STILT.format(**LOCAL | parts))
    return path


@pytest.mark.parametrize(
    ("parts", "note"),
    [
        (GLOBAL, "Global coordinates"),
        (GLOBAL | {"leg": 'pos="0.1/2 0 0.6"'}, "Global coordinates"),
        (GLOBAL | {"leg": ""}, "Global coordinates"),
        ({"leg": 'pos="0 0 -0.4/2"'}, "slash: -0.4/2"),
        ({"head": RETIRED}, 'retired, ignored: collision="predefined"'),
        ({"head": '<option mpr_iterations="9"><flag sensornoise="enable"/></option>'}, "noise="),
        ({"head": RETIRED + "<!-- a -- b -->"}, "retired"),
        ({"head": '<asset><texture type="2d" name="a" file="gone.png"/></asset>'}, ""),
        ({"head": '<default class="all"/>', "extra": 'class="all"'}, ""),
    ],
)
def test_an_old_form_gives_the_creature_of_the_new_one(tmp_path, parts, note):
    expected, usual = evogait.import_mjcf(stilt(tmp_path))
    creature, notes = evogait.import_mjcf(stilt(tmp_path, **parts))
    assert creature == expected
    assert note in " ".join(set(notes) - set(usual))
    assert [path.name for path in tmp_path.iterdir()] == ["stilt.xml"]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.floats(-180, 180), min_size=6, max_size=6))
def test_in_global_coordinates_a_bodys_frame_moves_nothing(tmp_path_factory, numbers):
    folder = tmp_path_factory.mktemp("frames")
    frame = 'pos="{} {} {}" euler="{} {} {}"'.format(*numbers)
    moved = evogait.import_mjcf(stilt(folder, **GLOBAL | {"trunk": frame, "leg": frame}))
    assert moved[0] == evogait.import_mjcf(stilt(folder))[0]


def test_old_forms_are_rewritten_in_included_files_and_meshes_are_still_found(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "wedge.obj").write_text(
        "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
    )
    (tmp_path / "parts" / "common.xml").write_text(
        '<mujoco><compiler coordinate="global" meshdir="parts" exactmeshinertia="true"/>'
        '<asset><mesh file="wedge.obj"/></asset></mujoco>'
    )
    parts = {"head": '<include file="parts/common.xml"/>'}
    parts["extra"] = '/><geom type="mesh" mesh="wedge" pos="0 0 0.4"'
    plain = mujoco.MjModel.from_xml_path(str(stilt(tmp_path))).body_mass.sum()
    creature = evogait.import_mjcf(stilt(tmp_path, **GLOBAL | parts))[0]
    assert geometry.total_mass(creature) == pytest.approx(plain + 1 / 6, rel=1e-5)
    assert np.allclose(creature.joints[0].at, (0, 0.6))


def test_the_passive_flag_still_turns_springs_off(tmp_path):
    head = '<default><joint stiffness="5" damping="1"/></default>'
    assert evogait.import_mjcf(stilt(tmp_path, head=head))[0].joints[0].spring
    head += '<option><flag passive="disable"/></option>'
    assert not evogait.import_mjcf(stilt(tmp_path, head=head))[0].joints[0].spring


@pytest.mark.parametrize(
    ("extra", "cause"),
    [('densty="3"', "densty"), ('mass="1/0"', "mass"), ('condim="2"', "condim")],
)
def test_a_fault_beside_an_old_form_is_blamed_on_its_own_line(tmp_path, extra, cause):
    with pytest.raises(evogait.InputError, match=cause) as caught:
        evogait.import_mjcf(stilt(tmp_path, **GLOBAL | {"extra": extra}))
    assert (caught.value.file, caught.value.line) == (tmp_path / "stilt.xml", 9)


def test_a_file_that_includes_itself_is_refused(tmp_path):
    with pytest.raises(evogait.InputError, match="included twice"):
        evogait.import_mjcf(stilt(tmp_path, head='<include file="stilt.xml"/>'))
