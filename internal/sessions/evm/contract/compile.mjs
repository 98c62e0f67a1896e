// Prints Bucket.sol's bytecode, as Bucket.hex holds it. Needs npm's solc on NODE_PATH.
// @ts-check
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** @type {{ compile(input: string): string }} */
const solc = createRequire(import.meta.url)("solc");

const input = {
  language: "Solidity",
  sources: { "Bucket.sol": { content: readFileSync(new URL("Bucket.sol", import.meta.url), "utf8") } },
  settings: {
    // Paris has no PUSH0, which some chains still lack.
    evmVersion: "paris",
    optimizer: { enabled: true, runs: 200 },
    metadata: { appendCBOR: false },
    outputSelection: { "*": { Bucket: ["evm.bytecode.object"] } },
  },
};

/**
 * @type {{
 *   errors?: { severity: string, formattedMessage: string }[],
 *   contracts: Record<string, Record<string, { evm: { bytecode: { object: string } } }>>,
 * }}
 */
const output = JSON.parse(solc.compile(JSON.stringify(input)));
const errors = (output.errors ?? []).filter((error) => error.severity === "error");
if (errors.length > 0) {
  throw new Error(errors.map((error) => error.formattedMessage).join("\n"));
}
console.log(output.contracts["Bucket.sol"].Bucket.evm.bytecode.object);
