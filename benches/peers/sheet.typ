// A three-page sheet like ours, from the rows of `export -o values.csv`: boxes for the fields, and a table for each list.
#let sheet = json("sheet.json")
#set page(paper: "us-letter", margin: 36pt, numbering: "1")
#set text(size: 8pt)
#show heading: it => block(fill: maroon, inset: 4pt, width: 100%, text(fill: white, size: 9pt, smallcaps(it.body)))

= #sheet.name
#grid(
  columns: (1fr,) * 8,
  gutter: 3pt,
  ..sheet.fields.map(((label, value)) => block(stroke: 0.5pt + gray, radius: 3pt, inset: 3pt, width: 100%)[
    #text(size: 6pt, fill: gray.darken(40%), label) \ #strong(value)
  ]),
)
#for (title, rows) in sheet.lists [
  = #title
  #table(
    columns: rows.first().len(),
    stroke: (bottom: 0.3pt + gray, rest: none),
    inset: 2.5pt,
    table.header(..rows.first().map(strong)),
    ..rows.slice(1).flatten(),
  )
]
