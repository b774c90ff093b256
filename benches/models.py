"""The sheets that compare.py measures."""

import json
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SUBTOTAL = 50


def write(folder, files):
    for name, value in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(value))


def template(folder, fields, rules, values):
    write(folder, {
        "template/template.json": {"format": 1, "id": "workload", "name": "Workload"},
        "template/structure.json": {"fields": fields},
        "template/rules.json": rules,
        "character.json": {"format": 1, "template": "./template", "values": values},
    })
    return folder / "character.json"


def large_model(folder, units):
    """One model as a character and as a spreadsheet. A unit is a score, its bonus, and a total with five modifiers.

    In the spreadsheet `level` is A1 and `grand` B1, and each later row is a unit.
    """
    fields, formulas, modifiers = [{"id": "level", "default": 5}], {}, []
    cells = [[5, f"=SUM(D2:D{units + 1})"]]

    def summary(name, formula):
        fields.append({"id": name, "kind": "summary"})
        formulas[name] = formula

    firsts = range(0, units, SUBTOTAL)
    summary("grand", " + ".join(f"group_{first}" for first in firsts))
    for unit in range(units):
        score, neighbour, row = f"score_{unit}", max(unit - 1, 0), unit + 2
        fields.append({"id": score, "default": 3 + unit * 7 % 16})
        summary(f"bonus_{unit}", f"floor(({score} - 10) / 2)")
        summary(f"total_{unit}", f"10 + bonus_{unit}")
        modifiers.extend({"target": f"total_{unit}", **keys} for keys in (
            {"type": "armour", "value": f"{score} % 4"},
            {"type": "armour", "value": "floor(level / 2)"},
            {"type": "luck", "value": 2, "when": f"score_{neighbour} > 10"},
            {"value": "level"},
            {"op": "at_most", "value": 40},
        ))
        armour, luck = f"MAX(MOD(A{row},4),INT($A$1/2))", f"IF(A{neighbour + 2}>10,2,0)"
        cells.append([3 + unit * 7 % 16, f"=(A{row}-10-MOD(A{row},2))/2", f"=MIN(40,10+B{row}+{armour}+{luck}+$A$1)"])
    for first in firsts:
        members = range(first, min(first + SUBTOTAL, units))
        summary(f"group_{first}", " + ".join(f"total_{unit}" for unit in members))
        cells[first + 1].append(f"=SUM(C{members[0] + 2}:C{members[-1] + 2})")
    write(folder, {"spreadsheet.json": cells})
    return template(folder, fields, {"formulas": formulas, "modifiers": modifiers}, {}), folder / "spreadsheet.json"


def item(number):
    modifiers = [{"target": "armour", "value": 1}, {"target": "armour", "type": "magic", "value": "weight % 5"}]
    return {"id": f"item_{number}", "values": {"weight": number % 9}, "modifiers": modifiers}


def long_list(folder, rows):
    """Each row has a computed column and two modifiers; `grand` rests on all of them."""
    columns = [{"id": "weight"}, {"id": "bulk", "kind": "summary"}]
    fields = [{"id": "armour"}, {"id": "grand", "kind": "summary"}, {"id": "gear", "kind": "list", "columns": columns}]
    formulas = {"gear.bulk": "weight * 2", "grand": "armour + sum(gear.bulk)"}
    return template(folder, fields, {"formulas": formulas}, {"gear": [item(number) for number in range(rows)]})


def caster(folder, more_gear=0):
    """The sample wizard at level 20, with 44 spells."""
    character = json.loads((ROOT / "sample_characters/ilvane-marrowlight.json").read_text())
    library = (ROOT / "templates/srd-5e/libraries/spells.json").read_text()
    spells = re.findall(r'\{"id": "(\w+)", "name": "[^"]*", "tags": \[[^]]*"wizard"', library)
    values = character["values"]
    values |= {"level": 20, "spells": [{"id": spell, "entry": spell} for spell in spells[:: len(spells) // 44][:44]]}
    values["gear"] += [{"id": f"pebble_{n}", "name": f"Pebble {n}", "values": {"weight": 0.01}} for n in range(more_gear)]
    write(folder, {"caster.json": character})
    return folder / "caster.json"
