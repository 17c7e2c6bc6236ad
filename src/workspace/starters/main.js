const fs = require("fs");

function main() {
  // const lines = fs.readFileSync(0, "utf8").split("\n");
}

main();
