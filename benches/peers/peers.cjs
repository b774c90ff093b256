// `sheet SPREADSHEET [ROW VALUE...]` times HyperFormula loading, or setting a cell of column A; then it reads B1.
// `roll NOTATION` times rpg-dice-roller on dice that it has parsed.
const fs = require("node:fs");

// The median seconds for a case, going round them for a second; and the result of the first.
function inTurn(cases, work) {
  const rounds = [];
  let result;
  for (const start = performance.now(); rounds.length < 3 || performance.now() - start < 1000; ) {
    const round = performance.now();
    for (const each of cases) {
      const got = work(each);
      result ??= got;
    }
    rounds.push(performance.now() - round);
  }
  return { seconds: rounds.sort((a, b) => a - b)[rounds.length >> 1] / 1000 / cases.length, result };
}

function sheet(file, row, ...values) {
  const { HyperFormula } = require("hyperformula");
  const start = performance.now();
  const engine = HyperFormula.buildFromArray(JSON.parse(fs.readFileSync(file)), { licenseKey: "gpl-v3", maxRows: 1e6 });
  const read = () => engine.getCellValue({ sheet: 0, row: 0, col: 1 });
  const result = read();
  if (row === undefined) return { seconds: (performance.now() - start) / 1000, result };
  return inTurn(values.map(Number), (value) => {
    engine.setCellContents({ sheet: 0, row: row - 1, col: 0 }, value);
    return read();
  });
}

function roll(notation) {
  const BATCH = 1000;
  const [dice] = require("@dice-roller/rpg-dice-roller").Parser.parse(notation);
  const { seconds, result } = inTurn([BATCH], (count) => {
    let sum = 0;
    for (let made = 0; made < count; made++) sum += dice.roll().value;
    return sum / count;
  });
  return { seconds: seconds / BATCH, result };
}

const [work, ...rest] = process.argv.slice(2);
console.log(JSON.stringify({ sheet, roll }[work](...rest)));
