// Prints the official parser's errors and warnings for the AsyncAPI document on standard input.
import { text } from "node:stream/consumers";
import { Parser } from "@asyncapi/parser";

const WARNING = 1;
const found = await new Parser().validate(await text(process.stdin));
const serious = found.filter(({ severity }) => severity <= WARNING);
console.log(JSON.stringify(serious.map(({ message, path }) => `${path.join("/")}: ${message}`)));
