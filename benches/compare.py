#!/usr/bin/env python3
"""Measures Sheetwright beside the fastest general engines, and prints the tables of docs/performance.md.

It needs Linux, cargo, Node.js with npm, and Xvfb with xev. The peers are fetched into target/peers.
"""

import argparse
import csv
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import models
from models import ROOT

PEERS, FETCHED, BUILT = ROOT / "benches/peers", ROOT / "target/peers", ROOT / "target/release"
NPM = ["hyperformula@3.5.0", "@dice-roller/rpg-dice-roller@5.5.1"]
PYPI = ["icepool==2.1.3", "typst==0.15.2"]
ENVIRONMENT = os.environ | {"NODE_PATH": str(FETCHED / "node_modules"), "PYTHONPATH": str(FETCHED / "python")}
OURS, PROGRAM = BUILT / "measure", BUILT / "sheetwright"
NODE, IRONCALC = ["node", "--max-old-space-size=8192", PEERS / "peers.cjs"], FETCHED / "release/ironcalc-peer"


class Run(NamedTuple):
    seconds: float
    megabytes: float
    result: float | None = None


def prepare():
    for command in (
        ["cargo", "build", "--release", "--locked", "--features", "measure"],
        ["cargo", "build", "--release", "--manifest-path", PEERS / "ironcalc/Cargo.toml", "--target-dir", FETCHED],
        ["npm", "install", "--silent", "--prefix", FETCHED, *NPM],
        [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", FETCHED / "python", *PYPI],
    ):
        subprocess.run(command, cwd=ROOT, check=True, stdout=sys.stderr)


def once(command):
    """The time that the program reports, or else that of its whole process; and its greatest resident memory."""
    start = time.perf_counter()
    # Through GNU time, because a child of this process would inherit its peak of memory.
    done = subprocess.run(["time", "-f", "%M", *map(str, command)], env=ENVIRONMENT, capture_output=True, text=True)
    report = {"seconds": time.perf_counter() - start} | json.loads(done.stdout or "{}")
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    result = float(report["result"]) if "result" in report else None
    return Run(report["seconds"], int(done.stderr.split()[-1]) / 1024, result)


def best(*commands, times=7):
    """Of each command. They take turns, so that a busy spell of the machine falls on all alike."""
    return [min(runs) for runs in zip(*([once(command) for command in commands] for _ in range(times)))]


def agree(*runs, within=0.0):
    results = [run.result for run in runs]
    if max(results) - min(results) > within:
        sys.exit(f"the results differ: {results}")


def shown(seconds):
    scale, unit = next(pair for pair in ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")) if seconds >= pair[0])
    return f"{seconds / scale:.3g} {unit}"


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def race(work, ours, peers, goal):
    """`peers` has the seconds of each by name; the fastest counts."""
    times = min(peers.values()) / ours
    beside = "; ".join(f"{name} {shown(seconds)}" for name, seconds in peers.items())
    row(work, shown(ours), beside, f"{times:.1f}×" if times < 100 else f"{times:,.0f}×", f"{goal}×", verdict(times >= goal))


def verdict(is_met):
    return "met" if is_met else "**missed**"


def engine(folder):
    character, cells = models.large_model(folder, 10_000)

    def beside_peers(command, *edit):
        ours, *peers = best(command, [*NODE, "sheet", cells, *edit], [IRONCALC, cells, *edit])
        return ours, dict(zip(("HyperFormula", "IronCalc"), peers))

    ours, peers = beside_peers([OURS, "load", character, "grand"])
    agree(ours, *peers.values(), Run(0, 0, 182498))
    race("Load the large model", ours.seconds, {name: run.seconds for name, run in peers.items()}, 5)
    share = ours.megabytes / min(peers.values()).megabytes
    beside = "; ".join(f"{name} {run.megabytes:.0f} MB" for name, run in peers.items())
    row("Its memory", f"{ours.megabytes:.0f} MB", beside, f"{share:.2f} of it", "a third", verdict(share <= 1 / 3))
    for field, line, values, goal in (("score_7", 9, (18, 4), 100), ("level", 1, (6, 5), 20)):
        ours, peers = beside_peers([OURS, "edit", character, field, "grand", *values], line, *values)
        agree(ours, *peers.values())
        race(f"Edit `{field}`, read `grand`", ours.seconds, {name: run.seconds for name, run in peers.items()}, goal)


def rows(folder):
    character = models.long_list(folder, 10_000)
    lines = f"add gear {json.dumps(models.item(10_000))}", "remove gear[item_10000]"
    change, load = best([OURS, "lines", character, "grand", *lines], [OURS, "load", character, "grand"])
    race("Add or remove a row among 10,000", change.seconds, {"our load": load.seconds}, 100)


def dice(_):
    peer, recorded, total = best([*NODE, "roll", "4d6kh3"], [OURS, "roll", "4d6kh3"], [OURS, "total", "4d6kh3"])
    for work, ours in (("Roll a parsed `4d6kh3`, with a record of each die", recorded), ("The same for its total alone", total)):
        agree(ours, peer, within=0.5)
        race(work, ours.seconds, {"rpg-dice-roller": peer.seconds}, 50)
    for formula in ("100d6", "50d10kh25", "10d10!"):
        ours, peer = best([OURS, "odds", formula], [sys.executable, PEERS / "odds.py", formula], times=3)
        agree(ours, peer, within=1e-6)
        race(f"Odds of `{formula}`", ours.seconds, {"icepool": peer.seconds}, 50)


def frames(folder):
    for work, gear, goal in (("Edit to frame, level 20 caster", 0, 2), ("The same with 10,000 rows", 10_000, 1)):
        [ours] = best([OURS, "frame", models.caster(folder, gear), "int", "spell_dc", 17, 15])
        race(work, ours.seconds, {"a frame": 0.008}, goal)


def paper(folder):
    caster = models.caster(folder)
    once([PROGRAM, "export", caster, "-o", folder / "values.csv"])
    fields = [pair for pair in zip(*csv.reader((folder / "values.csv").open(encoding="utf-8-sig"))) if 0 < len(pair[1]) < 40]
    library = json.loads(re.sub(r"(?m)^\s*//.*", "", (ROOT / "templates/srd-5e/libraries/spells.json").read_text()))
    values, columns = json.loads(caster.read_text())["values"], ["level", "school", "casting_time", "range", "duration", "notes"]
    known = [spell for spell in library["rows"]["spells"] if {"id": spell["id"], "entry": spell["id"]} in values["spells"]]
    spells = [["name", *columns]] + [[spell["name"], *(str(spell["values"].get(key, "")) for key in columns)] for spell in known]
    gear = [["name", "quantity"]] + [[item["id"], "1"] for item in values["gear"]]
    models.write(folder, {"sheet.json": {"name": values["name"], "fields": fields, "lists": {"Spells": spells, "Gear": gear}}})
    (folder / "sheet.typ").write_text((PEERS / "sheet.typ").read_text())
    # Python's own start is left out of typst's time.
    compile_it = (
        "import json, sys, time, typst; start = time.perf_counter(); "
        "typst.compile(sys.argv[1], output=sys.argv[2], ignore_system_fonts=True); "
        "print(json.dumps({'seconds': time.perf_counter() - start}))"
    )
    typst = [sys.executable, "-c", compile_it, folder / "sheet.typ", folder / "typst.pdf"]
    ours, peer = best([PROGRAM, "export", caster, "-o", folder / "ours.pdf"], typst, times=15)
    race("That caster to PDF", ours.seconds, {"typst": peer.seconds}, 3)


def start(folder):
    """eframe maps its window once the first frame is painted."""
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    environment = ENVIRONMENT | {"DISPLAY": f":{server.stdout.readline().strip()}", "HOME": str(folder)}
    events = subprocess.Popen(["stdbuf", "-oL", "xev", "-root", "-event", "substructure"], env=environment, stdout=subprocess.PIPE, text=True)
    time.sleep(1)

    def first_frame(*command, idle=0):
        began = time.perf_counter()
        window = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
        next(line for line in events.stdout if line.startswith("MapNotify"))
        seconds = time.perf_counter() - began
        used = []
        for _ in range(2):
            time.sleep(idle)
            used.append(sum(map(int, Path(f"/proc/{window.pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK"))
        window.kill()
        window.wait()
        return used[1] - used[0] if idle else seconds

    try:
        commands = [PROGRAM], [OURS, "empty"], [OURS, "empty", "--panel"]
        ours, *peers = map(statistics.median, zip(*([first_frame(*command) for command in commands] for _ in range(9))))
        for name, empty in zip(("eframe drawing nothing", "eframe with an empty panel"), peers):
            row("Start to first frame", shown(ours), f"{name} {shown(empty)}", f"{ours / empty:.2f} of it", "1.5", verdict(ours <= 1.5 * empty))
        used = first_frame(PROGRAM, models.caster(folder), idle=10)
        row("Processor time in 10 idle seconds", f"{used:.2f} s", "", "", "none", verdict(used == 0))
    finally:
        events.kill()
        server.terminate()


def growth(folder):
    def batch(size):
        return PROGRAM, "export", *[models.caster(folder)] * size, "-o", folder / "batch.pdf"

    heading("At ten times the size", "Time", "Memory", "About 12× at most")
    for work, size, command in (
        ("Load the large model", 10_000, lambda size: (OURS, "load", models.large_model(folder, size)[0], "grand")),
        ("Load a list", 10_000, lambda size: (OURS, "load", models.long_list(folder, size), "grand")),
        ("Print a list", 1_000, lambda size: (PROGRAM, "export", models.caster(folder, size), "-o", folder / "list.pdf")),
        ("Print many casters", 20, batch),
    ):
        small, large = (best(command(each), times=3)[0] for each in (size, 10 * size))
        factors = large.seconds / small.seconds, large.megabytes / small.megabytes
        row(f"{work}, {size:,} to {10 * size:,}", *(f"{factor:.1f}×" for factor in factors), verdict(max(factors) < 12.5))


def main():
    parts = {part.__name__: part for part in (engine, rows, dice, frames, paper, start, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"only these of: {', '.join(parts)}")
    parser.add_argument("--built", action="store_true", help="build and fetch nothing")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no part is named {', '.join(unknown)}")
    if not arguments.built:
        prepare()
    heading("Work", "Sheetwright", "Beside", "Faster by", "Goal", "")
    for name in arguments.parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
