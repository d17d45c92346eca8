"""Files as people really save and type them mean the same as clean ones."""

import json
import re
import unicodedata

import pytest
import yaml

import evogait
from tests.files.support import BODY, CONFIG, changed, load, write

SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16 from Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "UTF-16 big-endian with no mark": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "UTF-32 with no mark": lambda text: text.encode("utf-32-le"),
    "trailing tabs": lambda text: text.replace("\n", " \t\n").encode(),
    "tabs after colons": lambda text: text.replace(": ", ":\t").encode(),
    "indented with tabs": lambda text: text.replace("  ", "\t").encode(),
    "blank lines": lambda text: text.replace("\n", "\n\n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "in a Markdown fence": lambda text: f"```yaml\n{text}```\n".encode(),
}
TYPED = {
    "Windows-1252": lambda text: ("# angles in °\n" + text).encode("cp1252"),
    "document marks": lambda text: f"---\n{text}...\n",
    "pasted from a web page": lambda text: text.replace(" ", "\xa0"),
    "keys in capitals": lambda text: re.sub(r"\w+:", lambda key: key[0].upper(), text),
    "keys with hyphens": lambda text: text.replace("_", "-"),
    "choices in capitals": lambda text: re.sub(
        r"(?<=: )(land|touch|angle|from|true|san|run|ga|roulette)\b", lambda m: m[0].upper(), text
    ),
    "full-width letters": lambda text: text.replace("land", "ｌａｎｄ").replace("type", "ｔｙｐｅ"),
    "yes for true": lambda text: text.replace("true", "Yes"),
    "exponents": lambda text: text.replace("0.001", "1e-3").replace("240", "2.4E2"),
    "no leading zero": lambda text: text.replace("0.", "."),
    "leading zeros": lambda text: text.replace(" 10", " 010").replace(": 8", ": 08"),
    "plus signs": lambda text: re.sub(r" (\d)", r" +\1", text),
    "typeset minus": lambda text: re.sub(r"-(\d)", r"−\1", text),
    "quoted numbers": lambda text: re.sub(r"-?\d[\d.]*", r'"\g<0>"', text),
    "curly quotes": lambda text: text.replace("hopper", "“hopper”").replace("0.2\n", "‘0.2’\n"),
    "as JSON": lambda text: json.dumps(yaml.safe_load(text)),
    "in block style": lambda text: yaml.safe_dump(yaml.safe_load(text)),
}


@pytest.mark.parametrize("way", SAVED | TYPED)
def test_a_body_and_a_config_mean_the_same(clean, tmp_path, way):
    rewrite = (SAVED | TYPED)[way]
    assert load(tmp_path, rewrite(BODY), rewrite(CONFIG)) == clean


@pytest.mark.parametrize("way", [*SAVED, "keys in capitals"])
def test_a_champion_means_the_same(champion_text, tmp_path, way):
    rewrite = SAVED.get(way, lambda t: re.sub(r'"\w+":', lambda k: k[0].upper(), t).encode())
    (tmp_path / "clean.json").write_text(champion_text)
    (tmp_path / "saved.JSON").write_bytes(rewrite(champion_text))
    assert evogait.load_champion(tmp_path / "saved.JSON") == evogait.load_champion(
        tmp_path / "clean.json"
    )


def test_the_clean_files_hold_what_was_typed(clean):
    foot, _, head = clean.creature.links
    assert (foot.from_, head.fragile, clean.creature.actuators[0].kd) == ((-0.5, 0), True, 0.001)
    assert (clean.world.wind, clean.search.seed, clean.trials.rates) == (-0.5, 10, (240, 480))


def test_anchors_and_merges_save_typing(clean, tmp_path):
    body = changed(BODY, "- {joint: ankle,", "- &servo {joint: ankle,")
    body = changed(body, "0.04, kd: 0.001,", "0.04, <<: *servo,")
    assert load(tmp_path, body) == clean


@pytest.mark.parametrize(
    "name", ["no", "1", "on", "010", "1.50", "1e3", "2024-13-45", "нога", "脚", "ساق", "🦵"]
)
def test_a_link_can_have_any_name_and_keeps_it_through_a_run(clean, tmp_path, name):
    config = write(tmp_path, changed(BODY, "leg", name))
    run = evogait.evolve(config, out=tmp_path / "run", audit=False)
    assert evogait.load_champion(run.folder).creature.links[1].name == name
    assert evogait.load_config(run.folder).creature == run.champion.creature
    assert run.champion.genome == evogait.evolve(clean, audit=False).champion.genome


def test_an_accent_matches_however_it_was_typed(tmp_path):
    body = changed(BODY, "name: head", "name: " + unicodedata.normalize("NFD", "tête"))
    assert load(tmp_path, changed(body, "head", "tête")).creature.links[2].name == "tête"


@pytest.mark.parametrize(
    "path", ["../my bodies/é 1.yaml", r"..\my bodies\é 1.yaml", "../my bodies/é 1"]
)
def test_a_path_starts_from_the_config_and_may_have_spaces(clean, tmp_path, monkeypatch, path):
    for folder in ("my bodies", "my configs"):
        (tmp_path / folder).mkdir()
    (tmp_path / "my bodies" / "é 1.yaml").write_text(BODY)
    (tmp_path / "my configs" / "a run.yml").write_text(changed(CONFIG, "body.yaml", path), "utf-8")
    monkeypatch.chdir(tmp_path)
    assert evogait.load_config("my configs/a run.yml") == clean


def test_a_starting_champion_is_found_beside_the_config(champion_text, tmp_path):
    (tmp_path / "best one.json").write_text(champion_text)
    config = load(tmp_path, config=CONFIG + "  start: best one.json\n")
    assert list(config.search.start[0]) == json.loads(champion_text)["genome"]


def test_a_body_in_pixels_gets_a_warning_that_mends_it(cli, tmp_path):
    def scaled(factor):
        body = yaml.safe_load(BODY)
        for link in body["links"]:
            link |= {end: [factor * value for value in link[end]] for end in ("from", "to")}
        return write(tmp_path, json.dumps(body))

    status, _, err = cli("check", scaled(400))
    assert status == 0 and "looks drawn in pixels" in err
    divisor = int(re.search(r"divide all coordinates by (\d+)", err)[1])
    assert cli("check", scaled(400 / divisor)).err == ""


def test_gains_that_cannot_be_stable_get_a_warning_that_mends_them(cli, tmp_path):
    def with_stiffness(ks):
        return write(tmp_path, changed(BODY, "ks: 0.05", f"ks: {ks}"))

    status, _, err = cli("evolve", with_stiffness(50), "--no-audit")
    assert status == 0 and "the actuator 'ankle' cannot be stable at 240 Hz" in err
    assert cli("check", with_stiffness(re.search(r"Lower ks below ([\d.]+)", err)[1])).err == ""


def test_limits_in_radians_get_a_warning(cli, tmp_path):
    body = yaml.safe_load(BODY)
    joints = [joint | {"angle": 0, "limits": [-0.8, 0.8]} for joint in body["joints"]]
    file = write(tmp_path, json.dumps({"links": body["links"], "joints": joints}))
    status, _, err = cli("check", file)
    assert status == 0 and "the limits look like radians" in err


def test_a_hinge_far_from_its_parent_gets_a_warning_with_the_gap(cli, tmp_path):
    body = yaml.safe_load(BODY)
    body["links"][0]["radius"] = 0.02
    body["joints"][0]["at"] = [0.42, 0.4]  # 0.3 and 0.4 m from the foot's end
    status, _, err = cli("check", write(tmp_path, json.dumps(body)))
    assert status == 0 and "'ankle' is 0.48 m away from its parent 'foot'" in err


def test_a_setting_reaches_into_a_stage_that_is_a_bare_word():
    stages = "search.stages=[ga, {method: map_elites, x: flight, y: speed}]"
    settings = [stages, "search.stages.ga.step=0.2", "search.stages.1.x.cells=3"]
    ga, elites = evogait.load_config("luxo", overrides=settings).search.stages
    assert (ga.method, ga.step, elites.x.measure, elites.x.cells) == ("ga", 0.2, "flight", 3)
