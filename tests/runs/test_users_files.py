"""No command removes or replaces a file that the user made or changed."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import evogait
from evogait import evolving
from evolution.runs.folder import RunFolder
from evolution.runs.zoo import read_zoo
from storage.manifest import Manifest, latest_path
from tests.files.support import SAMPLES
from tests.runs.support import GENERATIONS, Crash, contents, resume

STOPPED = SAMPLES / "stopped-0.2.0"
ADDED = (
    *("notes.txt", ".draft.partial", "gait-7.json", "gait-mine.json", "zoo/01-run-heavy.json"),
    *("history.png", "generation-notes/champion.json"),
)


def edit(path):
    """Change a file as a person might, and so that it can still be read."""
    text = path.read_text("utf-8")
    if path.suffix == ".csv":
        heading, *rows = text.splitlines()
        text = "\n".join([f"{heading},notes", *(f"{row},good" for row in rows)]) + "\n"
    elif path.suffix == ".json":
        text = json.dumps(json.loads(text), indent=1)
    else:
        text = f"# mine\n{text}"
    path.write_text(text, "utf-8")


def meddle(folder):
    """Edit every file that can be edited, and add some. Returns the user's files."""
    champion = (folder / "champion.json").read_text("utf-8")
    edited = [
        path for ending in ("csv", "json", "yaml") for path in folder.rglob(f"[!.]*.{ending}")
    ]
    for path in edited:
        edit(path)
    for name in ADDED:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(f"{champion}\n", "utf-8")
    return {path: path.read_bytes() for path in [*edited, *(folder / name for name in ADDED)]}


@pytest.mark.parametrize("kind", ["sprint", "bodies", "repertoire", "pareto", "ppo"])
def test_every_command_leaves_them_and_loses_no_result(cli, tmp_path, kind):
    folder = shutil.copytree(STOPPED / kind, tmp_path / "run")
    users = meddle(folder)  # in a stopped run that has no manifest
    run = resume(folder)
    assert evogait.load_champion(folder) == run.champion and read_zoo(folder) == run.zoo
    assert [row.generation for row in run.history] == list(range(1, run.generations + 1))
    users = users | meddle(folder)  # and then in a finished one that has
    for gone in [*folder.glob("zoo/02-*.json"), *folder.glob("population.csv")]:
        gone.unlink()
        del users[gone]
    status, _, err = cli("resume", folder, "--no-audit")
    assert status == 0 and "01-run-heavy.json is not as evogait wrote it" in err
    assert cli("plot", folder, "--show", "history").out.endswith("history.new.png.\n")
    for command in ("evolve", "train"):
        assert cli(command, "ppo", "--out", folder).status == 2
    assert cli("refine", folder, "--out", folder).status == 2
    longer = resume(folder, generations=1)
    assert {path: path.read_bytes() for path in users} == users
    assert evogait.load_champion(folder) == longer.champion and read_zoo(folder) == longer.zoo
    assert evogait.history(folder)[:-1] == list(run.history)
    assert evogait.load_champion(folder / f"generation-{run.generations}") == run.champion


def test_a_deleted_gait_is_made_again_and_nothing_else_is_touched(front_run, tmp_path):
    folder = shutil.copytree(front_run.folder, tmp_path / "run")
    first, second = (folder / "zoo" / f"{member.name}.json" for member in front_run.zoo[:2])
    shutil.copy(first, folder / "zoo" / "01-run-heavy.json")
    for path in (folder / "champion.json", first):
        path.write_text(path.read_text().replace('"gravity": 9.81', '"gravity": 20'))
    before = {path: raw for path, raw in contents(folder).items() if path.suffix == ".json"}
    second.unlink()
    resume(folder)
    changed = {path.name for path, raw in before.items() if path.read_bytes() != raw}
    assert changed <= {"run.json", ".manifest.json"} and not list(folder.rglob("*.new.*"))
    assert evogait.load_champion(folder).world.gravity == 20


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", ",notes\n", 1),
        lambda text: "".join(f"{n or 'stars'},{row}\n" for n, row in enumerate(text.splitlines())),
        lambda text: text.replace(",", ";"),
        lambda text: text.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        lambda text: text.replace(",", "\t"),
    ],
    ids=["notes", "a first column", "semicolons", "decimal commas", "tabs"],
)
def test_tables_that_a_spreadsheet_saved_are_read_and_kept(front_run, tmp_path, saved, caplog):
    folder = shutil.copytree(front_run.folder, tmp_path / "run")
    tables = [folder / "zoo.csv", folder / "history.csv"]
    for path in tables:
        path.write_bytes(saved(path.read_text()).encode())
    before = [path.read_bytes() for path in tables]
    run = resume(folder)
    assert (run.zoo, run.history) == (front_run.zoo, front_run.history)
    assert [path.read_bytes() for path in tables] == before and not list(folder.glob("*.new.*"))
    assert "made again" not in caplog.text


def test_the_summary_names_the_new_champion_beside_an_edited_one(cli, finished):
    champion = finished / "champion.json"
    champion.write_text(champion.read_text() + "\n")
    done = cli("resume", finished, "--generations", 1, "--no-audit")
    assert done.out.split()[-1].endswith("champion.new.json")


def test_an_edit_that_cannot_be_seen_in_an_earlier_releases_folder_is_kept_as_a_copy(tmp_path):
    folder = shutil.copytree(STOPPED / "sprint", tmp_path / "run")
    champion = folder / "champion.json"
    champion.write_text(edited := champion.read_text().replace('"seed": 1', '"seed": 7'))
    resume(folder)
    assert (folder / "before-upgrade" / "champion.json").read_text() == edited


@pytest.mark.parametrize(
    ("owner", "name"),
    [(evolving, "open_workers"), (Manifest, "remove"), (RunFolder, "write_report")],
)
def test_an_extension_that_is_cut_off_before_its_first_checkpoint_goes_on(
    finished, whole, monkeypatch, caplog, owner, name
):
    def crash(*_):
        raise Crash

    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(owner, name, crash)
        resume(finished, generations=2)
    assert resume(finished).generations == GENERATIONS + 2
    assert "an extension of 2 generations" in caplog.text
    assert evogait.load_champion(finished / f"generation-{GENERATIONS}") == whole.champion
    assert resume(finished).generations == GENERATIONS + 2


def test_a_refused_extension_is_not_remembered(finished):
    with pytest.raises(evogait.InputError):
        resume(finished, generations=2, engine="steam")
    assert resume(finished).generations == GENERATIONS


@given(st.lists(st.sampled_from(["write", "append", "remove", "edit", "edit latest", "delete"])))
def test_whatever_the_order_the_users_text_and_the_latest_write_survive(tmp_path_factory, moves):
    folder, users = tmp_path_factory.mktemp("manifest"), {}
    for number, move in enumerate(moves):
        manifest, data = Manifest(folder), f"{move} {number}\n".encode()
        path = manifest.path_of("a.txt") if move == "edit latest" else folder / "a.txt"
        if move == "write":
            assert manifest.write("a.txt", data) == latest_path(folder, "a.txt")
            assert latest_path(folder, "a.txt").read_bytes() == data
        elif move == "append" and manifest.is_unchanged("a.txt"):
            manifest.append("a.txt", data, keep=2)
            assert Manifest(folder).is_unchanged("a.txt")
            assert latest_path(folder, "a.txt").read_bytes()[2:] == data
        elif move == "remove":
            manifest.remove("a.txt")
        elif move == "delete":
            path.unlink(missing_ok=True)
            users.pop(path, None)
        elif move.startswith("edit"):
            path.write_bytes(data)
            users[path] = data
        assert {path: path.read_bytes() for path in users} == users
