// Unary and binary operators, over the conversions in convert.ts and the arithmetic in ../values/numbers.ts.
import type { BinaryOperator, UnaryOperator } from "../../ir/nodes.js";
import { lt } from "../../smt/arithmetic.js";
import { and, eq, ite, not, or } from "../../smt/logic.js";
import { concat, textOf } from "../../smt/strings.js";
import { applyNamed, constant, FALSE, type Term, TRUE } from "../../smt/term.js";
import { callUnread, escape } from "../data/escape.js";
import { cases, load, resolve } from "../data/memory.js";
import { noteRead, noteRegionRead } from "../data/races.js";
import { LOOKS } from "../data/reads.js";
import { mayBeAnything, mayBeOfClass, noteLook, isEscaped } from "../door/uses.js";
import { vocabularyOf } from "../door/vocabulary.js";
import { meaningOf } from "../effects/claims.js";
import { isOpenIdentity, type Machine, REGIONS } from "../machine.js";
import * as numbers from "../values/numbers.js";
import type { Alt, Num, Plain, RecordObject, Value } from "../values/types.js";
import {
  BIGINT,
  boolean,
  flatMap,
  idOf,
  literal,
  merge,
  NOTHING,
  number,
  numeral,
  only,
  string,
  when,
} from "../values/value.js";
import * as convert from "./convert.js";
import { isKind, isNullish, isPrimitive, numberOfPrimitive, textOfPrimitive, toNumeric, toOperand } from "./convert.js";
import { has } from "./has.js";
import { HOOK_NAMES } from "./hooks.js";
import { REPLACED_PROTOTYPE, withKey } from "./keys.js";
import { ERROR_CLASSES, isFunctionName } from "./members.js";
import { getKey } from "./read.js";
import { extendsUnread } from "./unread-parent.js";

function typeOf(m: Machine, alt: Alt): Value {
  const either = (): Value => string(ite(m.coin(), constant("function"), constant("object")));
  if (alt.kind === "ambient") return alt.is ? literal("object") : merge(m.coin(), literal("symbol"), either());
  if (alt.kind === "inherited" || alt.kind === "token") return either();
  if (alt.kind === "builtin")
    return alt.name.includes(".") && !/\.(?:prototype|posix)$/.test(alt.name) ? literal("function") : either();
  if (alt.kind === "data" && alt.region === REGIONS.escaped && alt.shape.kind === "record") {
    return string(ite(applyNamed("callable", "Bool", [alt.handle]), constant("function"), constant("object")));
  }
  if (alt.kind === "data" && mayBeAnything(m, alt)) {
    const is = (kind: string): Term => applyNamed(`is a ${kind}`, "Bool", [alt.handle]);
    return string(ite(is("symbol"), constant("symbol"), ite(is("function"), constant("function"), constant("object"))));
  }
  if (alt.kind === "data" && convert.mayBeSymbol(alt))
    return string(ite(applyNamed("is a symbol", "Bool", [alt.handle]), constant("symbol"), constant("object")));
  const record = alt.kind === "ref" ? (m.peek(alt.address) as RecordObject) : undefined;
  if (record?.overridden) return either();
  if (alt.kind === "closure" || record?.class) return literal("function");
  return literal(isPrimitive(alt) && alt.kind !== "null" ? alt.kind : "object");
}

/** Applies `f` to numbers. Bigints give an arbitrary bigint or throw, and a mixture throws. */
function arithmetic(m: Machine, operands: Value[], f: (...operands: Num[]) => Num): Value {
  const big = operands.map((operand) => isKind(operand, "bigint"));
  return m.branch(
    or(...big),
    () => {
      m.failIf(not(and(...big)));
      m.mayFail();
      return BIGINT;
    },
    () => number(f(...operands.map((operand) => numberOfPrimitive(m, operand)))),
  );
}

export function unary(m: Machine, operator: UnaryOperator, operand: Value): Value {
  if (operator === "!") return boolean(not(convert.isTruthy(m, operand)));
  if (operator === "typeof") return flatMap(resolve(m, operand), (alt) => typeOf(m, alt));
  if (operator === "+") return number(convert.toNumber(m, operand));
  const f = (a: Num): Num =>
    operator === "-" ? numbers.negate(m.coin, a) : numbers.BITWISE["^"](m.coin, a, numeral(-1));
  return arithmetic(m, [toOperand(m, operand)], f);
}

export const step = (m: Machine, operand: Value, by: number): Value =>
  arithmetic(m, [toOperand(m, operand)], (a) => (by === 0 ? a : numbers.add(m.coin, a, numeral(by))));

function textBefore(a: Term, b: Term): Term {
  const [x, y] = [textOf(a), textOf(b)];
  if (x !== undefined && y !== undefined) return constant(x < y);
  const rank = (text: Term): Term =>
    applyNamed("rank", "Real", [text], { law: (of, original) => eq(applyNamed("ranked", "String", [of]), original) });
  return lt(rank(a), rank(b));
}

function compare(m: Machine, a: Value, b: Value, orEqual: boolean): Term {
  const textual = m.simplify(and(isKind(a, "string"), isKind(b, "string")));
  const asNumbers = (): Term => {
    const compared = (orEqual ? numbers.atMost : numbers.less)(numberOfPrimitive(m, a), numberOfPrimitive(m, b));
    const big = or(isKind(a, "bigint"), isKind(b, "bigint"));
    return big === FALSE ? compared : ite(big, m.coin(), compared);
  };
  if (textual === FALSE) return asNumbers();
  const [x, y] = [textOfPrimitive(m, a), textOfPrimitive(m, b)];
  const asTexts = orEqual ? not(textBefore(y, x)) : textBefore(x, y);
  return textual === TRUE ? asTexts : ite(textual, asTexts, asNumbers());
}

function looseEquals(m: Machine, a: Value, b: Value): Value {
  const objectIn = (value: Value): Term => when(resolve(m, value), (alt) => !isPrimitive(alt));
  const converted = (): Value => {
    const [x, y] = [convert.toPrimitive(m, a), convert.toPrimitive(m, b)];
    const odd = or(...[x, y].flatMap((side) => [isKind(side, "bigint"), isKind(side, "symbol"), isNullish(side)]));
    const textual = and(isKind(x, "string"), isKind(y, "string"));
    const plain = ite(
      textual,
      convert.strictEquals(m, x, y),
      numbers.equal(numberOfPrimitive(m, x), numberOfPrimitive(m, y)),
    );
    return boolean(odd === FALSE ? plain : ite(odd, m.coin(), plain));
  };
  return m.branch(
    or(isNullish(a), isNullish(b)),
    () => boolean(and(isNullish(a), isNullish(b))),
    () => m.branch(and(objectIn(a), objectIn(b)), () => boolean(convert.strictEquals(m, a, b)), converted),
  );
}

/** The prototypes of an object, nearest first, or nothing if they are not known. */
function prototypesOf(m: Machine, alt: Alt): string[] | undefined {
  const chain = (proto: Plain): string[] | undefined => {
    if (proto.kind === "ref") {
      const { model, props, proto: next } = load(m, proto, REPLACED_PROTOTYPE) as RecordObject;
      const rest = props.has(REPLACED_PROTOTYPE) ? undefined : chain(next);
      return rest && [idOf(proto), ...(model?.builtin ? [model.builtin] : []), ...rest];
    }
    if (proto.kind !== "builtin") return [];
    // The parent of a class that extends an Error.
    if (!proto.name.endsWith(".prototype")) return ["Function", "Object"];
    const name = proto.name.replace(/\.prototype$/, "");
    return [name, ...(ERROR_CLASSES.includes(name) ? ["Error"] : []), "Object"];
  };
  if (alt.kind === "promise" || alt.kind === "regexp") return [alt.kind === "promise" ? "Promise" : "RegExp", "Object"];
  if (alt.kind === "closure") return ["Function", "Object"];
  const object =
    alt.kind === "ref"
      ? m.peek(alt.address)
      : alt.kind === "data" && alt.region !== REGIONS.escaped
        ? alt.shape
        : undefined;
  if (object?.kind === "list" || object?.kind === "table")
    return [object.kind === "list" ? "Array" : object.of, "Object"];
  if (object?.kind === "instance")
    return ["Date", "URL", "RegExp"].includes(object.name) ? [object.name, "Object"] : undefined;
  // Another task may yet give it another prototype.
  if (object?.kind === "record" && alt.kind === "ref") noteRead(m, alt.address, REPLACED_PROTOTYPE);
  if (object?.kind === "record" && alt.kind === "data") noteRegionRead(m, alt.region, REPLACED_PROTOTYPE);
  if (object?.kind === "record" && extendsUnread(m, object)) return undefined;
  if (object?.kind !== "record" || "overridden" in object || object.props.has(REPLACED_PROTOTYPE)) return undefined;
  const region = alt.kind === "data" ? m.peek(alt.region) : undefined;
  return region?.kind === "region" && region.weakUpdates.has(REPLACED_PROTOTYPE) ? undefined : chain(object.proto);
}

const isBuiltinClass = (alt: Alt): boolean =>
  alt.kind === "builtin" && /^(?:Intl\.)?[A-Z]\w*$/.test(alt.name) && isFunctionName(alt.name);

/** What an effect throws may be an instance. Its members are then called as unread code is, so they must not act. */
function handOverMembers(m: Machine, prototype: Alt): void {
  const level = prototype.kind === "ref" ? (m.peek(prototype.address) as RecordObject) : undefined;
  if (!level || level.model) return;
  m.count.classTests++;
  for (const [key, member] of level.props) {
    const isUsed = typeof key !== "string" || HOOK_NAMES.includes(key) || vocabularyOf(m).keys.has(key);
    if (isUsed && key !== "constructor" && m.alive) escape(m, member);
  }
  handOverMembers(m, level.proto);
}

function instanceOf(m: Machine, value: Value, constructor: Value): Value {
  return cases(m, constructor, (target) => {
    if (isPrimitive(target)) return m.fail();
    if (target.kind === "data" && target.region === REGIONS.escaped)
      return boolean(convert.isTruthy(m, callUnread(m, value)));
    // It looks for a mark, which any object may have.
    if (meaningOf(only(target), "api")?.name === "SuretyError") {
      noteLook(m, value, LOOKS.lineage);
      return boolean(when(value, (alt) => !isPrimitive(alt) && m.coin()));
    }
    const custom = getKey(m, only(target), Symbol.hasInstance);
    const isClass = target.kind === "ref" && (m.peek(target.address) as RecordObject).class;
    if ((!isClass && !isBuiltinClass(target)) || custom.some(({ alt }) => alt.kind !== "builtin")) {
      return m.refuse("`instanceof` with something that is not an ordinary class", "Test a property instead.");
    }
    const prototype = target.kind === "builtin" ? undefined : getKey(m, only(target), constant("prototype"))[0]!.alt;
    const sought = target.kind === "builtin" ? target.name : idOf(prototype!);
    if (prototype && value.some(({ alt }) => isEscaped(alt))) handOverMembers(m, prototype);
    const test = (alt: Alt): Term | boolean => {
      if (isPrimitive(alt)) return false;
      // A copy has the handle of its original, in another region.
      const answer =
        alt.kind === "data"
          ? applyNamed(`instance of ${sought} in ${alt.region}`, "Bool", [alt.handle, m.state.havoc])
          : undefined;
      noteLook(m, only(alt), LOOKS.lineage);
      const isInstance = mayBeOfClass(alt, target) ? undefined : prototypesOf(m, alt)?.includes(sought);
      // Two injected functions may share a local class of which each has its own copy here.
      const mayBeCopy =
        isInstance === false && target.kind === "ref" && isOpenIdentity(m.peek(target.address)!.identity);
      return (mayBeCopy ? undefined : isInstance) ?? answer ?? m.coin();
    };
    return boolean(when(resolve(m, value), test));
  });
}

const NUMERIC = {
  "-": numbers.subtract,
  "*": numbers.multiply,
  "/": numbers.divide,
  "%": numbers.remainder,
  "**": numbers.power,
  ...numbers.BITWISE,
};

export function binary(m: Machine, operator: BinaryOperator, left: Value, right: Value): Value {
  if (operator === "===") return boolean(convert.strictEquals(m, left, right));
  if (operator === "==") return looseEquals(m, left, right);
  if (operator === "instanceof") return instanceOf(m, left, right);
  if (operator === "in") {
    return withKey(m, left, (key) =>
      cases(m, right, (alt) => (isPrimitive(alt) ? m.fail() : boolean(has(m, alt, key)))),
    );
  }
  const [a, b] = [left, right].map((operand) => (operator === "+" ? toOperand : toNumeric)(m, operand)) as [
    Value,
    Value,
  ];
  if (!m.alive) return NOTHING;
  switch (operator) {
    case "<":
    case "<=":
      return boolean(compare(m, a, b, operator === "<="));
    case ">":
    case ">=":
      return boolean(compare(m, b, a, operator === ">="));
    case "+":
      return m.branch(
        or(isKind(a, "string"), isKind(b, "string")),
        () => string(concat([textOfPrimitive(m, a), textOfPrimitive(m, b)])),
        () => arithmetic(m, [a, b], (x, y) => numbers.add(m.coin, x, y)),
      );
    default:
      return arithmetic(m, [a, b], (x, y) => NUMERIC[operator](m.coin, x, y));
  }
}
