#!/usr/bin/env python3
"""Takes every PDF in a folder in, fills every field, exports it as a fillable PDF and reads that back.

    benches/forms.py SHEETWRIGHT FOLDER OUT

A flat PDF gets one field. OUT keeps the templates, the exports and pictures of their pages, to be looked at.
Needs pypdf, poppler, qpdf and ImageMagick.
"""

import json
import logging
import subprocess
import sys
from pathlib import Path

import pypdf

logging.disable(logging.WARNING)
program, folder, out = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])


def run(*words):
    return subprocess.run([str(word) for word in words], check=True, capture_output=True, text=True).stdout


def names(pdf):
    return {name: field for name, field in (pypdf.PdfReader(pdf).get_fields() or {}).items() if "/FT" in field}


def value(field, node, number):
    if field.get("type") == "bool":
        return True
    if "options" in field:
        return field["options"][-1]["id"]
    if field.get("type") == "number":
        return number
    if "cells" in node:
        return "123456789"[: node["cells"]]
    return f"Łódź {number}\nΩμέγα Жук" if node.get("wrap") else f"Żal {number}" if node["width"] > 40 else str(number)


def changed_pixels(original, copy):
    """The greatest share of a page's pixels that differ by a fifth or more, at 72 dpi."""
    shares = []
    for page in range(1, len(pypdf.PdfReader(original).pages) + 1):
        for name, pdf in [("a", original), ("b", copy)]:
            run("pdftoppm", "-r", 72, "-cropbox", "-f", page, "-l", page, "-singlefile", "-png", pdf, out / name)
        difference = ["-compose", "difference", "-composite", "-colorspace", "gray", "-threshold", "20%"]
        shares.append(float(run("convert", out / "a.png", out / "b.png", *difference, "-format", "%[fx:mean]", "info:")))
    return max(shares)


out.mkdir(parents=True)
print("| File | Fields | In the export | Same in pypdf | Read back | Pixels changed, unfilled |\n|---|---|---|---|---|---|")
for pdf in sorted(folder.glob("*.pdf")):
    template, hero, back = out / pdf.stem, out / f"{pdf.stem}.json", out / f"{pdf.stem}-back.json"
    blank, filled = out / f"{pdf.stem}-blank.pdf", out / f"{pdf.stem}-filled.pdf"
    run(program, "import", pdf, "-o", template)
    run(program, "export", template, "-o", blank)
    structure, layout = template / "structure.json", template / "layouts/form.json"
    fields, pages = json.loads(structure.read_text())["fields"], json.loads(layout.read_text())["children"]
    if not fields:
        fields = [{"id": "name", "type": "text"}]
        pages[0]["children"] = [{"field": "name", "x": 272, "y": 51, "width": 100, "height": 17}]
        structure.write_text(json.dumps({"fields": fields}))
        layout.write_text(json.dumps({"children": pages}))
    nodes = {node["field"]: node for page in pages for node in page["children"]}
    inputs = [field for field in fields if field["id"] in nodes and field.get("kind") != "summary"]
    values = {field["id"]: value(field, nodes[field["id"]], number) for number, field in enumerate(inputs, 1)}
    hero.write_text(json.dumps({"template": f"./{pdf.stem}", "values": values}))
    run(program, "export", hero, "--fillable", "-o", filled)
    run("qpdf", "--check", filled)
    run("pdftoppm", "-r", 80, "-png", filled, filled.with_suffix(""))
    run(program, "import", filled, "--template", template, "-o", back)

    exported, returned = names(filled), json.loads(back.read_text())["values"]
    seen = {id: exported[nodes[id].get("form_name", id)].get("/V") for id in values}
    same = sum(str(seen[id]).lstrip("/") == ("Yes" if own is True else str(own)) for id, own in values.items())
    kept = sum(returned.get(id) == own for id, own in values.items())
    print(f"| `{pdf.name}` | {len(names(pdf))} | {len(exported)} | {same} | {kept} | {changed_pixels(pdf, blank):.2%} |")
