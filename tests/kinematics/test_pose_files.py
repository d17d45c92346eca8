import pytest

from kinematics.pose_files import read_targets
from storage.errors import InputError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "x,y,z\n0.5,-1,2\n0,0,0.001",
        "Z;X;Y\r\n2;0,5;-1\r\n;;\r\n\r\n1E-3;0;0\r\n",
        'sep=,\nMy poses\n\n"x", "y", "z",\n"0,5", −1, 2,\n# a note\n0,0,.001,\n',
        "x\ty\tz\tname\n0,5\t-1\t2\tfirst\n0\t0\t0,001\tsecond\n",
        "```csv\nx,y,z\n0.5,-1,2\n0,0,0.001\n```\n",
        "# x y z\n  0.5  -1 2\n0 0 0.001\n",
        "x (mm),y [cm],tool.z\n500,-100,2\nx (mm),y [cm],tool.z\n0,0,0.001\n",
    ],
)
def test_spreadsheet_forms_read_alike(saved, text, encoding):
    targets = read_targets(saved("poses.csv", text, encoding), ["tool"])
    assert targets.goals["tool"].tolist() == [[0.5, -1, 2], [0, 0, 0.001]]
    assert targets.times is None


@pytest.mark.parametrize("delimiter", ",; ")
@pytest.mark.parametrize("label", ["#1", "#", "#-2.5", "#home"])
def test_a_label_may_start_with_a_hash(saved, caplog, label, delimiter):
    text = f"id,x,y,z\n{label},1,2,3\n# a note, with commas\nend,4,5,6\n".replace(",", delimiter)
    assert read_targets(saved("poses.csv", text), ["tool"]).lines == [2, 4]
    assert "skipping" not in caplog.text


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("x,y,z\n#1,2,3\n4,5,6\n# 7,8,9\n", "line 2: skipping this row of numbers and 1 more"),
        ("# x y z\n# 1 2 3\n4 5 6\n", "line 2: skipping this row of numbers:"),
        ("Poses\n1,2,3\nx,y,z\n4,5,6\n", "line 2: skipping this row of numbers:"),
        ("Made in 2024\nx,y,z\n# 3 more to come\n4,5,6\n", None),
        ('x,y,z,note\n4,5,6,"on two\nlines"\n', None),
    ],
)
def test_no_row_of_numbers_is_skipped_in_silence(saved, caplog, text, warning):
    assert read_targets(saved("poses.csv", text), ["tool"]).goals["tool"].tolist() == [[4, 5, 6]]
    assert warning in caplog.text if warning else "skipping" not in caplog.text


@pytest.mark.parametrize(("label", "warned"), [("Total", True), ("sum:", True), ("summit", False)])
def test_a_spreadsheets_sum_is_not_solved_in_silence(saved, caplog, label, warned):
    text = f"id,x,y,z\na,1,2,3\nb,4,5,6\n{label},5,7,9\n"
    assert read_targets(saved("poses.csv", text), ["tool"]).lines == [2, 3, 4]
    assert (f"line 4: the row '{label}' is taken as a target" in caplog.text) == warned


def test_several_tips_and_a_path(saved):
    text = "b.qx,b.qy,b.qz,b.qw,T,A.to.x,A.to.y,A.to.z\n1,2,3,4,0.5,5,6,7\n"
    targets = read_targets(saved("poses.csv", text), ["A.to", "b"])
    assert targets.goals["b"].tolist() == [[4, 1, 2, 3]]
    assert targets.goals["A.to"].tolist() == [[5, 6, 7]]
    assert targets.times.tolist() == [0.5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("1,2,3\n", "line 1: expected a header"),
        ("x,y,z\n", "no targets"),
        ("x,y,z,qx,qy,qz\n1,2,3,0,0,0\n", "lacks qw"),
        ("x,y,z,roll,pitch,yaw\n1,2,3,0,0,0\n", "'roll'.*quaternion"),
        ("x,y,z,X\n1,2,3,4\n", "'X' is given twice"),
        ("x,y,z\n\n1,2\n", "line 3, z: expected a number"),
        ("x,y,z\n1,two,3\n", "line 2, y: .*'two'"),
        ("x,y,z\n#N/A,2,3\n1,2,3\n", "line 2, x: .*#N/A"),
        ("id,x,y,z\n#1,1,two,3\n", "line 2, y: .*'two'"),
        ('x,y,z,note\n1,2,3,"open\n4,5,6,next\n', "line 2: a quote"),
        ('x,y,z\n# a note,"open\n4,5,6\n', "line 2: a quote"),
        ("x,y,z\n1,nan,3\n", "finite"),
        ("x,y,z\n0,5,0,5,1\n", "semicolons"),
        ("id,x,y,z\n,mm,[mm],-\na,1,2,3\n", r"line 2: .*row of units.*x \(mm\)"),
        ("x (ft),y,z\n1,2,3\n", "m, cm, mm"),
        ("x (mm);y;z\n1,250;2;3\n", "thousands"),
        ("x,y,z,qw,qx,qy,qz\n1,2,3,1,0,0,0\n1,2,3,0,0,0,0\n", "line 3: a zero quaternion"),
        ("t,x,y,z\n1,1,2,3\n1,1,2,3\n", "line 3, t: must be later"),
    ],
)
def test_a_bad_pose_file_says_where_and_why(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_targets(saved("poses.csv", text), ["tool"])
