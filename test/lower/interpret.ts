// Runs synchronous IR directly, so that a lowering can be compared with what Node does with the source.

class Jump {
  constructor(label, value) {
    Object.assign(this, { label, value });
  }
}

const operators = new Map();
function operator(source) {
  if (!operators.has(source)) operators.set(source, new Function("a", "b", `"use strict"; return ${source}`));
  return operators.get(source);
}

export function interpret(program, root) {
  const globals = new Map();
  const classes = new WeakMap();
  const global = (id) => {
    if (!globals.has(id)) globals.set(id, run(program.global(id).init, {}));
    return globals.get(id);
  };
  const scoped = (env, locals, values = []) => ({
    ...env,
    ...Object.fromEntries(
      locals.map(({ id, mutable }, index) => [id, { mutable, ...(index in values && { value: values[index] }) }]),
    ),
  });
  const catching = (label, action) => {
    try {
      action();
    } catch (jump) {
      if (!(jump instanceof Jump) || jump.label !== label) throw jump;
      return jump.value;
    }
  };
  // A function sees only what it says that it captures.
  const closure = (fn, env) =>
    function (...args) {
      const captured = Object.fromEntries(fn.captures.map((id) => [id, env[id]]));
      let inner = scoped(
        captured,
        fn.params,
        fn.params.map((_, index) => args[index]),
      );
      if (fn.rest) inner = scoped(inner, [fn.rest], [args.slice(fn.params.length)]);
      if (fn.self) inner = scoped(inner, [fn.self], [this]);
      return catching("return", () => run(fn.body, inner));
    };
  const define = (object, key, descriptor) =>
    Object.defineProperty(object, key, { enumerable: true, configurable: true, ...descriptor });
  const addMember = (object, { kind, key, value }, env, enumerable) => {
    const [name, made] = [run(key, env), run(value, env)];
    define(object, name, {
      enumerable,
      ...(kind === "value" ? { value: made, writable: true } : { [kind.slice(0, 3)]: made }),
    });
  };
  const construct = (made, self, args) => {
    const { parent, own, fields } = classes.get(made);
    if (parent && !own) construct(parent, self, args);
    if (!parent || !own) fields?.call(self);
    own?.apply(self, args);
    return self;
  };

  function run(node, env) {
    const of = (inner) => run(inner, env);
    const list = (items) =>
      items.flatMap((item) =>
        item.kind === "spread" ? [...of(item.value)] : [item.kind === "hole" ? undefined : of(item)],
      );
    const cell = () => {
      if (!("value" in env[node.id])) throw new ReferenceError();
      return env[node.id];
    };
    const cases = {
      literal: () => node.value,
      bigint: () => BigInt(node.digits),
      regexp: () => new RegExp(node.pattern, node.flags),
      private: () => Symbol.for(node.id),
      local: () => cell().value,
      global: () => global(node.id),
      builtin: () => globalThis[node.name],
      block: () => {
        const inner = scoped(env, node.locals);
        return node.body.map((each) => run(each, inner)).at(-1);
      },
      initialize: () => (env[node.id].value = of(node.value)),
      assign: () => {
        const value = of(node.value);
        if (!cell().mutable) throw new EvalError("assigned, but not marked mutable");
        return (cell().value = value);
      },
      unary: () => operator(`${node.operator} a`)(of(node.operand)),
      binary: () => operator(`a ${node.operator} b`)(of(node.left), of(node.right)),
      logical: () => operator(`a ${node.operator} b()`)(of(node.left), () => of(node.right)),
      step: () => operator(["--a", "a++", "++a"][node.by + 1])(of(node.operand)),
      template: () => node.parts.map((part) => `${of(part)}`).join(""),
      array: () => list(node.items),
      object: () => {
        const object = {};
        for (const member of node.members) {
          if (member.kind === "spread") Object.assign(object, of(member.value));
          else addMember(object, member, env, true);
        }
        return object;
      },
      get: () => of(node.object)[of(node.key)],
      set: () => (of(node.object)[of(node.key)] = of(node.value)),
      define: () => define(of(node.object), of(node.key), { value: of(node.value), writable: true }),
      delete: () => delete of(node.object)[of(node.key)],
      omit: () => {
        const [object, keys] = [of(node.object), list(node.keys).map(String)];
        return Object.fromEntries(
          Object.keys(object)
            .filter((key) => !keys.includes(key))
            .map((key) => [key, object[key]]),
        );
      },
      take: () => [...of(node.iterable)].slice(0, node.count),
      keysIn: () => Object.keys(of(node.object) ?? {}),
      function: () => closure(node.fn, env),
      class: () => {
        const parent = node.parent && of(node.parent);
        const made = parent ? class extends parent {} : class {};
        const [own, fields] = [node.construct, node.fields].map((fn) => fn && closure(fn, env));
        classes.set(made, { parent, own, fields });
        for (const member of node.members) addMember(made.prototype, member, env, false);
        for (const member of node.statics) addMember(made, member, env, false);
        return made;
      },
      call: () => Reflect.apply(of(node.callee), node.receiver && of(node.receiver), list(node.args)),
      invoke: () => of(node.object)[of(node.key)](...list(node.args)),
      new: () => {
        const [callee, args] = [of(node.callee), list(node.args)];
        return classes.has(callee) ? construct(callee, Object.create(callee.prototype), args) : new callee(...args);
      },
      superCall: () => {
        const { parent, fields } = classes.get(of(node.home));
        const self = construct(parent, of(node.self), list(node.args));
        fields?.call(self);
      },
      superGet: () => {
        const { parent } = classes.get(of(node.home));
        return Reflect.get(node.isStatic ? parent : parent.prototype, of(node.key), of(node.self));
      },
      if: () => (of(node.test) ? of(node.then) : of(node.otherwise)),
      label: () => catching(node.id, () => of(node.body)),
      break: () => fail(new Jump(node.label)),
      return: () => fail(new Jump("return", of(node.value))),
      throw: () => fail(of(node.value)),
      loop: () => {
        for (;;) of(node.body);
      },
      each: () => {
        for (const item of of(node.iterable)) run(node.body, scoped(env, [node.item], [item]));
      },
      catch: () => {
        try {
          of(node.body);
        } catch (error) {
          if (error instanceof Jump) throw error;
          run(node.handler, scoped(env, [node.error], [error]));
        }
      },
      finally: () => {
        try {
          of(node.body);
        } finally {
          of(node.cleanup);
        }
      },
    };
    return (cases[node.kind] ?? (() => fail(new EvalError(node.construct ?? node.kind))))();
  }
  return run(root, {});
}

function fail(thrown) {
  throw thrown;
}
