// Runs a program for wasm32-unknown-unknown. A panic there is a trap, which fails this process.
import { readFileSync } from "node:fs";

const host = { write_byte: (byte) => process.stdout.write(Uint8Array.of(byte)) };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
process.exitCode = instance.exports.main(0, 0);
