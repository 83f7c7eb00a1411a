// Node's requests, responses and sockets, whatever type they are given. They have getters, and frameworks add more.
import { Stream } from "node:stream";
import { above, classOf } from "./members.js";
import { requireFrom } from "./require-from.js";

/** Each is loaded only if a stream's class is in none of those before it. */
const MODULES = ["stream", "http", "net", "fs", "tls", "http2", "zlib", "tty", "crypto"];

const nodeClasses = new WeakMap<object, boolean>();

/** Whether it is the prototype of one of Node's classes of streams. */
export function isNodeStreamClass(level: object): boolean {
  if (!(level instanceof Stream)) return false;
  if (!nodeClasses.has(level)) {
    const [found, load] = [classOf(level), requireFrom(process.execPath)];
    nodeClasses.set(level, !!found && MODULES.some((name) => load(`node:${name}`)[found.name] === found.made));
  }
  return nodeClasses.get(level)!;
}

/** A stream of no class but Node's. A subclass's getters are code like any other. */
export function isStream(object: object): boolean {
  for (let level = object; level instanceof Stream; level = above(level)!)
    if (Object.hasOwn(level, "constructor")) return isNodeStreamClass(level);
  return false;
}
