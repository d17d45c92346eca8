// Prints what Khronos's validator says of each file: node validate_gltf.js PACKAGE FILE...
const fs = require("node:fs");

const [validator, ...files] = process.argv.slice(2);
const { validateBytes } = require(validator);
Promise.all(files.map((file) => validateBytes(new Uint8Array(fs.readFileSync(file))))).then((reports) =>
  console.log(JSON.stringify(reports.map(({ issues }) => issues.messages))));
