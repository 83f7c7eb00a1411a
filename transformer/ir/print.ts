// Prints IR: close to JavaScript, with each variable's id after its name.
import type { DataType } from "../../runtime/data-type.js";
import type { Argument, ClassExpr, Expr, Fn, Local, LocalId, Member, OutsideField } from "./nodes.js";
import type { Entry, Global } from "./program.js";

export function printExpr(expr: Expr): string {
  return new Printer().expr(expr);
}

export function printGlobal(global: Global): string {
  const value = global.init ? printExpr(global.init) : `any ${global.inert ? "data" : "value"}`;
  return `global ${global.id} = ${value}`;
}

export function printEntry(entry: Entry): string {
  if (entry.malformed) return `entry ${entry.name} malformed: ${entry.malformed.message}`;
  return `entry ${entry.name} ${printType(entry.params)} ${braces([
    ...entry.guarantees.map(({ expr }) => `guarantee ${printExpr(expr)}`),
    ...(entry.receiver ? [`this ${printExpr(entry.receiver)}`] : []),
    printExpr(entry.callee),
  ])}`;
}

export function printType(type: DataType): string {
  switch (type.kind) {
    case "literal":
      return JSON.stringify(type.value);
    case "union":
      return type.of.map(printType).join(" | ");
    case "array":
      return `Array<${printType(type.element)}>`;
    case "tuple": {
      const elements = type.elements.map((element, index) => printType(element) + (index < type.required ? "" : "?"));
      return `[${[...elements, ...(type.rest ? [`...${printType(type.rest)}`] : [])].join(", ")}]`;
    }
    case "object": {
      const named = type.properties.map((each) => `${each.name}${each.optional ? "?" : ""}: ${printType(each.type)}`);
      return `{ ${[...named, ...(type.index ? [`[key]: ${printType(type.index)}`] : [])].join("; ")} }`;
    }
    case "set":
      return `Set<${printType(type.element)}>`;
    case "map":
      return `Map<${printType(type.key)}, ${printType(type.value)}>`;
    case "instance":
      return type.name;
    case "effect":
      return `effect(${type.name})`;
    case "opaque":
      return `opaque(${type.text})`;
    case "recursive":
      return `(T${type.id} = ${printType(type.body)})`;
    case "back":
      return `T${type.id}`;
    default:
      return type.kind;
  }
}

function braces(lines: string[]): string {
  return lines.length === 0 ? "{}" : `{\n${lines.join("\n").replace(/^/gm, "  ")}\n}`;
}

class Printer {
  private readonly names = new Map<LocalId, string>();

  expr(node: Expr): string {
    const print = (inner: Expr): string => this.expr(inner);
    switch (node.kind) {
      case "literal":
        return JSON.stringify(node.value) ?? "undefined";
      case "bigint":
        return `${node.digits}n`;
      case "regexp":
        return `/${node.pattern}/${node.flags}`;
      case "private":
        return node.id.split(" ")[0]!;
      case "local":
        return this.name(node.id);
      case "global":
        return `global(${node.id})`;
      case "builtin":
      case "api":
      case "intrinsic":
        return `${node.kind}(${node.name})`;
      case "unread":
        return `unread(${node.source})`;
      case "unsupported":
        return `unsupported(${node.construct})`;
      case "block": {
        const locals = node.locals.map((local) => `${local.mutable ? "let" : "const"} ${this.declare(local)}`);
        return braces([...(locals.length > 0 ? [locals.join(", ")] : []), ...node.body.map(print)]);
      }
      case "initialize":
        return `${this.name(node.id)} := ${print(node.value)}`;
      case "assign":
        return `(${this.name(node.id)} = ${print(node.value)})`;
      case "assignGlobal":
        return `(global(${node.id}) = ${print(node.value)})`;
      case "unary":
        return `${node.operator}(${print(node.operand)})`;
      case "binary":
      case "logical":
        return `(${print(node.left)} ${node.operator} ${print(node.right)})`;
      case "step":
        return `step(${print(node.operand)}, ${node.by})`;
      case "template":
        return `template(${this.list(node.parts)})`;
      case "array":
        return `[${this.list(node.items)}]`;
      case "object":
        return braces(
          node.members.map((each) => (each.kind === "spread" ? `...${print(each.value)}` : this.member(each))),
        );
      case "get":
        return this.access(node);
      case "set":
        return `(${this.access(node)} = ${print(node.value)})`;
      case "define":
        return `define ${this.access(node)} = ${print(node.value)}`;
      case "delete":
        return `delete ${this.access(node)}`;
      case "omit":
        return `omit(${this.list([node.object, ...node.keys])})`;
      case "take":
        return `take(${print(node.iterable)}, ${node.count ?? "all"})`;
      case "keysIn":
        return `keysIn(${print(node.object)})`;
      case "function":
        return this.fn(node.fn);
      case "class":
        return this.class(node);
      case "call":
        return `${print(node.callee)}(${this.list(node.args)})${node.receiver ? ` on ${print(node.receiver)}` : ""}`;
      case "invoke":
        return `${this.access(node)}(${this.list(node.args)})`;
      case "new":
        return `new ${print(node.callee)}(${this.list(node.args)})`;
      case "superCall":
        return `super<${print(node.home)}>(${this.list(node.args)}) on ${print(node.self)}`;
      case "superGet":
        return `super<${print(node.home)}>[${print(node.key)}] on ${print(node.self)}`;
      case "outsideInstance": {
        const overridden = node.overridden.map(({ key }) => `overridden ${print(key)}`);
        return `outside ${node.isStatic ? "static " : ""}${node.of ? print(node.of) : "object"} ${braces([...this.fields(node.fields), ...overridden])}`;
      }
      case "effect":
        return `effect(${this.list([node.name, node.spec])}): ${printType(node.params)} => ${printType(node.result)}, async ${node.async}`;
      case "adopt":
        return `${node.as}(${this.list([node.name, node.spec])})`;
      case "store":
        return "store";
      case "if": {
        const hasElse = node.otherwise.kind !== "literal" || node.otherwise.value !== undefined;
        return `if ${print(node.test)} then ${print(node.then)}${hasElse ? ` else ${print(node.otherwise)}` : ""}`;
      }
      case "label":
        return `L${node.id}: ${print(node.body)}`;
      case "break":
        return `break L${node.label}`;
      case "loop":
        return `loop ${print(node.body)}`;
      case "each":
        return `each ${node.awaits ? "await " : ""}${this.declare(node.item)} of ${print(node.iterable)} ${print(node.body)}`;
      case "catch":
        return `try ${print(node.body)} catch ${this.declare(node.error)} ${print(node.handler)}`;
      case "finally":
        return `try ${print(node.body)} finally ${print(node.cleanup)}`;
      case "return":
      case "throw":
      case "await":
      case "yield":
        return `${node.kind} ${print(node.value)}`;
    }
  }

  private declare(local: Local): string {
    this.names.set(local.id, local.name);
    return this.name(local.id);
  }

  private name(id: LocalId): string {
    return `${this.names.get(id) ?? ""}%${id}`;
  }

  private list(items: (Argument | { kind: "hole" })[]): string {
    const print = (item: (typeof items)[number]): string =>
      item.kind === "hole" ? "" : item.kind === "spread" ? `...${this.expr(item.value)}` : this.expr(item);
    return items.map(print).join(", ");
  }

  private access({ object, key }: { object: Expr; key: Expr }): string {
    const isName = key.kind === "literal" && typeof key.value === "string" && /^[A-Za-z_$][\w$]*$/.test(key.value);
    return `${this.expr(object)}${isName ? `.${key.value}` : `[${this.expr(key)}]`}`;
  }

  private member({ kind, key, value }: Member): string {
    return `${kind === "value" ? "" : `${kind} `}${this.expr(key)}: ${this.expr(value)}`;
  }

  private fields(fields: OutsideField[]): string[] {
    return fields.map(({ key, global }) => `field ${this.expr(key)}: global(${global})`);
  }

  private fn(fn: Fn): string {
    const params = [...(fn.self ? [fn.self] : []), ...fn.params].map((local) => this.declare(local));
    if (fn.rest) params.push(`...${this.declare(fn.rest)}`);
    const head = `${fn.guarded ? "guarded " : ""}${fn.async ? "async " : ""}function${fn.generator ? "*" : ""} ${fn.name}`;
    const captures = fn.captures.length > 0 ? ` captures(${fn.captures.map((id) => this.name(id)).join(", ")})` : "";
    return `${head}(${params.join(", ")})${captures} ${this.expr(fn.body)}`;
  }

  private class(node: ClassExpr): string {
    return `class ${node.name}${node.parent ? ` extends ${this.expr(node.parent)}` : ""} ${braces([
      ...(node.fields ? [`fields ${this.fn(node.fields)}`] : []),
      ...(node.construct ? [`construct ${this.fn(node.construct)}`] : []),
      ...node.members.map((member) => this.member(member)),
      ...node.statics.map((member) => `static ${this.member(member)}`),
      ...this.fields(node.staticFields).map((field) => `static ${field}`),
    ])}`;
  }
}
