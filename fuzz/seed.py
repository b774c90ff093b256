#!/usr/bin/env python3
"""Fills fuzz/corpus/ with first inputs for each target, taken from the repository's templates and tests."""
import hashlib
import json
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TEXT = r'"((?:[^"\\\n]|\\.)*)"'


def files(*patterns):
    return [file.read_text() for pattern in patterns for file in sorted(ROOT.glob(pattern))]


def formulas():
    for text in files("tests/cases/*.json", "tests/fixtures/everything/**/*.json", "templates/*/rules.json"):
        yield from (found for found in re.findall(TEXT, text) if re.search(r"[-+*/(&]|\dd\d", found))


def modifiers():
    for text in files("tests/fixtures/everything/**/*.json", "templates/*/rules.json"):
        for target, value in re.findall(rf'"target": {TEXT}.*?"value": {TEXT}', text):
            yield f"{target} + {value}"
    for text in files("src/model/rule_line/tests.rs"):
        yield from re.findall(TEXT, text) + re.findall(r'r#"(.*)"#', text)


def scripts():
    lines = files("tests/fixtures/everything-edits.txt")[0].splitlines()
    lines = [re.sub(r"\bB\b", "true", re.sub(r"\bN\b", "3", line)).replace("{gear}", "ring") for line in lines]
    rows = files("fuzz/rows.txt")[0]
    yield from (rows + "\n".join(lines[at : at + 5]) + "\nundo\nredo" for at in range(0, len(lines), 3))
    for text in files("src/console/*.rs"):
        for usage in re.findall(r'^    "([a-z]+\b.*)",$', text, re.M):
            yield rows + usage.replace("LIST", "gear").replace("ROW", "ring").replace("COLUMN", "weight")
    for text in files("tests/fixtures/time/tests/*.txt"):
        lines = text.splitlines()
        yield from ("#\njoin Bo\n" + "\n".join(lines[at : at + 8]) for at in range(0, len(lines), 4))


def conversions():
    source = {"name": "Ash", "level": "3", "desc": ["<p>a</p>", "b"], "items": [{"name": "Ring", "kg": 1.5, "in": "x"}]}
    columns = [{"from": "name", "to": "name"}, {"from": "kg", "to": "weight", "formula": "it * 2"}]
    links = [
        {"from": ["name", "desc"], "to": "title", "join": "; "},
        {"from": "level", "to": "level", "map": {"3": 4, "*": 1}},
        {"from": "level", "to": "guard", "as": "total"},
        {"from": "items", "to": "gear", "where": "kg > 1", "entry": "name", "inside": "in", "links": columns},
    ]
    own = [{"makes": makes, "links": links} for makes in ("character", "characters", "library")]
    for text in files("conversions/*.json"):
        for formula in re.findall(rf'"(?:formula|each|where|entry|tags)": {TEXT}', text):
            own.append({"links": [{"from": "items.name", "to": "title", "formula": formula}]})
        yield text + "\f" + json.dumps(source)
    yield from (json.dumps(conversion) + "\f" + json.dumps(source) for conversion in own)


def telnet():
    yield b"\xff\xfd\xc9\xff\xfa\xc9Core.Ping\xff\xf0get hp\r\n\xff\xff\r\0"
    yield "[■■□□] [◆◇]\n"


TARGETS = {"formula": formulas, "modifier": modifiers, "console": scripts, "conversion": conversions, "telnet": telnet}

for target, seeds in TARGETS.items():
    folder = ROOT / "fuzz/corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    for seed in seeds():
        data = seed if isinstance(seed, bytes) else seed.encode()
        (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)
