#!/usr/bin/env python3
"""Imports other programs' files, and compares the numbers that Sheetwright works out with theirs.

    benches/imports.py SHEETWRIGHT DATA

DATA/characters holds exports of Foundry VTT and Pathbuilder with an expected.json, and DATA/srd-5e the files of
5e-database. The exit status is 1 if a character's number differs; a monster's may, as the data has errors.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ABILITIES = ["str", "dex", "con", "int", "wis", "cha"]


def run(*arguments, script=None):
    done = subprocess.run([PROGRAM, "--json", *map(str, arguments)], input=script, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]


def differences(sheet, wanted):
    """Each formula that does not come to what is wanted of it, with both values."""
    found = run("run", sheet, script="".join(f"get {formula}\n" for formula in wanted))
    return [(formula, theirs, ours) for (formula, theirs), ours in zip(wanted.items(), found, strict=True) if theirs != ours]


def wanted_of(hero):
    given = {key: result["value"] for key, result in hero["expected"].items()}
    wanted = {"name": hero["name"], "class.text": hero["class"], "level": hero["level"], **hero["scores"]}
    wanted |= {"ac": given["ac"], "hp.max": given["hp_max"]}
    if "attacks" in given:
        hits = {f"first(weapons, name == '{name}', hit)": hit for name, hit in given["attacks"].items()}
        return wanted | given["saves"] | hits
    wanted |= {"proficiency": given["proficiency_bonus"], "spell_dc": given["spell_save_dc"]}
    wanted |= {f"{ability}_save": save for ability, save in given["saves"].items()}
    slots = {level: f"slots_{level}.max + if(pact_level == {level}, pact_slots.max, 0)" for level in range(1, 10)}
    return wanted | {formula: given["spell_slots"].get(str(level), 0) for level, formula in slots.items()}


def characters(folder, out):
    expected, failed = json.loads((folder / "expected.json").read_text()), False
    for hero in expected["dnd5e"] + expected["pf2e"]:
        sheet, wanted = out / hero["file"], wanted_of(hero)
        log = run("import", folder / hero["file"], "-o", sheet)[0]["log"]
        wrong = differences(sheet, wanted)
        print(f"{hero['name']}: {len(wanted) - len(wrong)} of {len(wanted)} agree; {len(log)} lines in the log")
        for formula, theirs, ours in wrong:
            print(f"  {formula}: expected {theirs}, ours {ours}")
        failed |= bool(wrong)
    return failed


def monsters(file, out):
    asked, wrong = Counter(), Counter()
    files = run("import", file, "-o", out / "monsters")[0]["files"]
    for monster, sheet in zip(json.loads(file.read_text()), files, strict=True):
        printed = {it["proficiency"]["index"]: it["value"] for it in monster["proficiencies"]}
        saves = {f"{it}_save": printed[f"saving-throw-{it}"] for it in ABILITIES if f"saving-throw-{it}" in printed}
        wanted = {"hp.max": monster["hit_points"], "passive_perception": monster["senses"]["passive_perception"], **saves}
        kind = lambda formula: "saves" if formula in saves else formula
        asked.update(map(kind, wanted))
        for formula, theirs, ours in differences(sheet, wanted):
            wrong[kind(formula)] += 1
            print(f"{monster['name']}: {formula} is printed as {theirs}, and ours is {ours}")
    for kind, count in asked.items():
        print(f"{kind}: {count - wrong[kind]} of {count} agree")


def libraries(folder, out):
    for file in sorted(set(folder.glob("*.json")) - set(folder.glob("*Monsters.json"))):
        library = out / file.name
        run("import", file, "-o", library)
        rows = [row for rows in json.loads(library.read_text())["rows"].values() for row in rows]
        described = sum("description" in row.get("values", {}) for row in rows)
        run("run", "srd-5e", script=f"library add {library}\n")
        print(f"{file.name}: {len(rows)} entries of {len(json.loads(file.read_text()))} records, {described} described")


if len(sys.argv) != 3:
    sys.exit(__doc__)
PROGRAM, data = sys.argv[1], Path(sys.argv[2])
with tempfile.TemporaryDirectory() as scratch:
    has_failed = characters(data / "characters", Path(scratch))
    libraries(data / "srd-5e", Path(scratch))
    monsters(data / "srd-5e" / "5e-SRD-Monsters.json", Path(scratch))
sys.exit(has_failed)
