// The language of generated programs, as templates. See expand.mjs for the notation.

const lines = (text) =>
  text
    .trim()
    .split("\n")
    .filter((line) => line.trim())
    .flatMap((line) => {
      const [, weight = 1, template] = /^\s*(?:(\d+)x )?(.*)$/.exec(line);
      return Array(Number(weight)).fill(template);
    });

const table = (kinds) => Object.fromEntries(Object.entries(kinds).map(([kind, text]) => [kind, lines(text)]));

/** What a kind becomes when the depth is spent and no variable is chosen. */
export const LEAVES = {
  limit: ["1", "2", "2", "3", "3", "5"],
  num: ["0", "1", "1", "2", "2", "3", "5", "1", "2", "-1", "0.5", "0.1"],
  odd: ["NaN", "-0", "Infinity", "0.1", "0.2", "1e308", "5e-324", "9007199254740992", "-1", "0"],
  str: ['"a"', '"a"', '"b"', '"b"', '"c"', '"ab"', '""'],
  nums: ["[1, 2, 3]", "[2, 1]", "[0.1, 0.2]", "[5]", "[3, 10, 2]"],
  strs: ['["a", "b"]', '["a", "b", "a"]', '["c"]'],
  lt: ["<", "<", "<="],
  gt: [">", ">", ">="],
  compare: ["<", "<=", ">", ">=", "===", "!=="],
  combinator: ["all", "all", "allSettled", "race", "any"],
  regex: ["/^[a-z]+$/", "/^[a-z]+$/", "/^[a-z]*$/", "/^[a-z]+/", "/^[a-z]+$/i", "/^[a-z]+$/m", "/^(a|b)$/", "/^a|b$/"],
};

export const EXPRESSIONS = table({
  num: `
    3x (<num> + <num>)
    2x (<num> - <num>)
    2x (<num> * <num>)
    (<num> / <num>)
    (<num> % <limit>)
    (-(<num>))
    <odd>
    3x Math.min(<num>, <limit>)
    2x Math.max(0, Math.min(<num>, <limit>))
    Math.max(<num>, <num>)
    Math.floor(<num>)
    Math.ceil(<num>)
    Math.round(<num>)
    Math.trunc(<num>)
    Math.abs(<num>)
    Math.sign(<num>)
    (<num> | 0)
    (<numRef> || <num>)
    3x (<bool> ? <num> : <num>)
    <nums>.length
    <str>.length
    (<nums>[<num>] ?? <num>)
    (<nums>.at(-1) ?? 0)
    (<nums>.find(($x) => <bool sync $x:num>) ?? <num>)
    <nums>.reduce(($a, $x) => $a + <num sync $x:num>, 0)
    <nums>.reduce(($a, $x) => ($x <lt> $a ? $a : $x), <num>)
    <nums>.indexOf(<num>)
    <str>.indexOf(<str>)
    Math.max(0, ...<nums>)
    Number(<str>)
    4x <box>.value
    6x <row>.amount
    4x (<record>[<str>] ?? <num>)
    6x (<map>.get(<str>) ?? <num>)
    3x <set>.size
    8x <fn>(<num>)
    3x <var>++
    2x (<var> += <num>)
    fx.read(0, <limit>)
    (typeof <unknown=u> === "number" ? $u : <num>)
    (<job=j>.kind === "pay" ? $j.amount : <num>)
    (<job=j>.kind === "skip" ? ($j.box?.value ?? 1) : 2)
    ((<job> as { amount?: number }).amount === undefined ? 1 : 2)`,
  str: `
    2x (<str> + <str>)
    3x (<bool> ? <str> : <str>)
    \`\${<str>}\${<num>}\`
    <str>.toLowerCase()
    <str>.trim()
    <str>.slice(0, <limit>)
    <str>.charAt(<num>)
    <str>.replace("a", <str>)
    (<strs>[<num>] ?? <str>)
    <strs>.join("")
    8x <row>.id
    (typeof <unknown=u> === "string" ? $u : <str>)
    (<job=j>.kind === "mail" ? $j.to : <str>)`,
  bool: `
    8x (<numRef> <compare> <num>)
    (<num> <lt> <num>)
    2x !<bool>
    2x (<bool> && <bool>)
    2x (<bool> || <bool>)
    3x (<strRef> === <str>)
    2x (<strRef> !== <str>)
    (<strRef> < <str>)
    Number.isInteger(<numRef>)
    Number.isFinite(<numRef>)
    Number.isNaN(<num>)
    Boolean(<num>)
    <strRef>.startsWith(<str>)
    <strRef>.endsWith(<str>)
    <strRef>.includes(<str>)
    <regex>.test(<strRef>)
    <strs>.includes(<str>)
    <nums>.includes(<num>)
    <nums>.some(($x) => <bool sync $x:num>)
    <nums>.every(($x) => <bool sync $x:num>)
    5x <set>.has(<str>)
    3x <map>.has(<str>)
    2x (<str> in <record>)
    4x <row>.ok
    (<box> === <box>)
    (<unknown> == null)
    Array.isArray(<unknown>)
    (await fx.approve(<str>))`,
  nums: `
    3x [<num>, <num>]
    4x <nums>.slice(0, <limit>)
    <nums>.slice(<num>)
    3x <nums>.filter(($x) => $x >= 0 && $x <lt> <limit>)
    <nums>.filter(($x, $i) => <bool sync $x:num $i:num>)
    2x <nums>.map(($x, $i) => <num sync $x:num $i:num>)
    <nums>.flatMap(($x) => [$x, <num sync $x:num>])
    <nums>.concat(<nums>)
    [...<nums>, <num>]
    [...<nums>].sort(($a, $b) => $a - $b)
    <nums>.reverse()
    [...new Set(<nums>)]
    Array.from({ length: <limit> }, (_, $i) => <num sync $i:num>)
    <rows>.map(($r) => $r.amount)
    2x Object.values(<record>)
    3x [...<map>.values()]
    (await fx.ledger())`,
  strs: `
    2x [<str>, <str>]
    3x <strs>.slice(0, <limit>)
    2x <strs>.filter(($x) => <bool sync $x:str>)
    <strs>.filter(($x, $i, $all) => $all.indexOf($x) === $i)
    <strs>.map(($x) => <str sync $x:str>)
    <strs>.concat(<strs>)
    [...<strs>].sort()
    2x [...new Set(<strs>)]
    <str>.split(",")
    <rows>.map(($r) => $r.id)
    2x Object.keys(<record>)
    4x [...<set>]`,
  rows: `
    6x (await fx.rows())
    <rows>.filter(($r) => <bool sync $r:row>)
    <rows>.slice(0, <limit>)
    <rows>.map(($r) => ({ ...$r, amount: <num sync $r:row> }))
    [...<rows>].sort(($a, $b) => $a.amount - $b.amount)`,
});

export const STATEMENTS = table({
  block: `
    2x <step>
    3x <act>
    3x <stmt>
    <step> <block>
    2x <act> <block>
    2x <stmt> <act>
    2x <binding>`,
  spend: `
    await fx.pay
    fx.note`,
  act: `
    16x <spend>(<str>, <num>);
    12x <spend>(<str>, <numRef>);
    20x <spend>(<row=r>.id, $r.amount);
    2x void fx.pay(<str>, <num>);
    2x await fx.mail(<strs>);
    await fx.refund(<num>);
    await fx.approve(<str>);
    await fx.revoke(<str>);
    fx.wipe();
    fx.latch(<str>, <bool>);
    20x <proc>(<num>);`,
  step: `
    6x <var> += <num>;
    6x <var> = <num>;
    3x <var>++;
    2x <var> -= <num>;
    <var> ||= <num>;
    [<var>, <var>] = [<num>, <num>];
    3x <box>.value = <num>;
    2x <box>.value += <num>;
    Object.assign(<box>, { value: <num> });
    3x <row>.amount = <num>;
    4x <list>.push(<num>);
    <list>.shift();
    <list>.pop();
    <list>.unshift(<num>);
    <list>.splice(<num>, 1);
    <list>.sort();
    2x <list>[0] = <num>;
    <list>.length = 0;
    5x <set>.add(<str>);
    2x <set>.delete(<str>);
    6x <map>.set(<str>, <num>);
    <map>.delete(<str>);
    <map>.clear();
    2x <record>[<str>] = <num>;
    delete <record>[<str>];
    4x if (<bool>) <exit>
    await new Promise(($wake) => setTimeout($wake, 1));
    <act>`,
  exit: `
    2x return;
    throw new Error("stop");
    4x break;
    4x continue;
    4x break <label>;
    4x continue <label>;`,
  stmt: `
    4x if (<bool>) { <block> }
    2x if (<bool>) { <block> } else { <block> }
    switch (<strRef>) { case "a": { <block> } case "b": { <block> break; } default: { <act> } }
    3x for (const $x of <nums>) { <block loop $x:num> }
    3x for (const $x of <strs>) { <block loop $x:str> }
    3x for (const $r of <rows>) { <block loop $r:row> }
    for (const [$i, $x] of <nums>.entries()) { <block loop $i:num $x:num> }
    for (const $k in <record>) { <block loop $k:str> }
    for (const [$k, $x] of Object.entries(<record>)) { <block loop $k:str $x:num> }
    3x for (const [$k, $x] of <map>) { <block loop $k:str $x:num> }
    2x for (const $k of <set>) { <block loop $k:str> }
    3x for (let $i = 0; $i <lt> <limit>; $i++) { <block loop $i:num> }
    for (let $i = 0; $i < <numRef> && $i <lt> <limit>; $i++) { <block loop $i:num> }
    for (let $i = <limit>; $i <gt> 0; $i -= 1) { <block loop $i:num> }
    const $k: number = <bool> ? 2 : <bool> ? 1 : 0; for (let $i = $k - 1; $i <gt> 0; $i--) { <slip loop> } if ($k <compare> <limit>) { <block $k:num> }
    const $k: number = <bool> ? 2 : <bool> ? 1 : 0; let $i = $k; for (; $i <lt> <limit>; $i++) { <block loop> } if ($i - $k <compare> <limit>) { <block $k:num> }
    let $i = 0; while ($i++ <lt> <limit> && <bool>) { <block loop $i:num> }
    let $i = 0; do { <block loop $i:num> } while (++$i < <limit>);
    $l: for (const $x of <nums>) { for (const $k of <strs>) { if (<bool $x:num $k:str>) <exit loop $l:label> <block loop $l:label $x:num $k:str> } <step loop> }
    <nums>.forEach(($x) => { <block sync $x:num> });
    2x try { <block> } catch { <block> }
    try { <block> } finally { <block> }
    try { <block> } catch { <step> } finally { <act> }
    try { JSON.parse(<str>); "x".repeat(<num> % 5); } catch { <act> }
    class $Stop extends Error {} try { if (<bool>) throw new $Stop(); <act> } catch ($e) { if (!($e instanceof $Stop)) throw $e; <act> }
    { using $u = { [Symbol.dispose]() { <act sync> } }; <block> }
    2x await Promise.<combinator>([(async () => { <block async> })(), (async () => { <block async> })()]);
    2x await Promise.<combinator>(<nums>.map(async ($x) => { <block async $x:num> }));
    await Promise.<combinator>(<strs>.map(($x) => fx.pay($x, <num sync>)));
    try { await Promise.<combinator>([fx.approve(<str>), (async () => { await fx.ledger(); <block async> })()]); } catch { <step> }
    await fx.approve(<str>).then(($ok) => { <block sync $ok:bool> }).catch(() => { <step sync> });
    await fx.pay(<str>, <num>).then(() => <num sync>, () => <num sync>).then(($x) => fx.pay(<str sync>, $x)).finally(() => { <step sync> });
    const $p = fx.approve(<str>); <block> await $p;
    function* $g(): Generator<number> { yield <num sync>; <step sync> yield* <nums sync>; } for (const $x of $g()) { <block loop $x:num> }
    function* $g(): Generator<number> { try { for (let $i = 0; $i < <limit>; $i++) yield $i; } finally { <act sync> } } for (const $x of $g()) { <block loop $x:num> }
    async function* $g(): AsyncGenerator<fx.Row> { for (const $r of await fx.rows()) { <step async $r:row> yield $r; } } for await (const $y of $g()) { <block loop $y:row> }
    const $f = async ($d: number): Promise<void> => { if ($d <lt> 0) return; <act async $d:num> await $f($d - 1); }; await $f(<limit>);
    const $f = ($d: number): number => ($d > 0 && $d < 6 ? $f($d - 1) + <num sync> : <num sync>); <spend>(<str>, $f(<num>));
    const $t: Record<string, () => void> = { a: () => { <act sync> }, b: () => { <step sync> } }; $t[<str>]?.();
    20x <idiom>
    8x <protocol>`,
  binding: `
    5x let $v: number = <num>; <step $v:var> <block $v:var> <spend>(<str>, $v);
    2x const $v: number = <num>; <block $v:num>
    const $v: string = <str>; <block $v:str>
    const [$a = <num>, ...$b]: number[] = <nums>; <block $a:num $b:list>
    2x const $v: number[] = <nums>; <step $v:list> <block $v:list> for (const $x of $v) <spend>(<str>, $x);
    2x const $a = { value: <num> }; const $b = <bool> ? $a : { ...$a }; <block $a:box $b:box> $b.value = <num>; <spend>(<str>, $a.value);
    2x const $v = new Set<string>(<strs>); <step $v:set> <block $v:set> <spend>(<str $v:set>, $v.size);
    2x const $v = new Map<string, number>([[<str>, <num>]]); <step $v:map> <block $v:map> <spend>(<str>, $v.get(<str>) ?? 0);
    const $v: Record<string, number> = { a: <num>, [<str>]: <num> }; <block $v:record> <spend>(<str>, $v.a ?? 0);
    let $v: number = <num>; const $f = ($x: number): number => ($v += $x); <block $v:var $f:fn> <spend>(<str>, $f(<num>));
    const $f = ($x: number): void => { <block sync $x:num> }; <block $f:proc> $f(<num>);
    const $f = async ($x: number): Promise<void> => { <block async $x:num> }; await Promise.<combinator>([$f(<num>), $f(<num>)]);
    const $fs: (() => number)[] = []; for (let $i = 0; $i < <limit>; $i++) $fs.push(() => $i); for (const $f of $fs) <spend>(<str>, $f());
    class $C { #left: number = <limit>; get value(): number { return this.#left; } set value($x: number) { if ($x <lt> this.#left) this.#left = $x; } } const $o = new $C(); <step $o:box> <spend>(<str>, $o.value);
    class $A { value: number = <num sync>; fee(): number { return this.value; } } class $B extends $A { override fee(): number { return super.fee() + 1; } } const $o: $A = <bool> ? new $A() : new $B(); <step $o:box> <spend>(<str>, $o.fee());`,
  // What real jobs do to keep a guarantee. Each has holes through which it may go slightly wrong.
  slip: `
    5x ;
    <step>`,
  protocol: `
    2x const $k: string = <str>; if (await fx.approve($k)) { <slip $k:str> <spend>($k, <num>); }
    for (const $k of <strs>) { const $ok = await fx.approve($k).catch(() => <bool sync>); if ($ok) <spend>($k, <num>); }
    const $k: string = <str>; await Promise.<combinator>([fx.approve($k), fx.approve(<str>)]); <spend>($k, <num>);
    2x for (const $r of <rows>) { <slip loop $r:row> <spend>($r.id, $r.amount); }
    const $k: string = <str>; const $j: string = <str>; await fx.revoke($k); if ($j !== $k || <bool>) <spend>($j, <num>);
    const $k: string = <str>; <spend>($k, <num>); <slip> await fx.mail([$k, <str>]);
    for (const $k of <strs>) { if (<bool $k:str>) await fx.revoke($k); else <spend>($k, 1); }
    2x const $k: string = <str>; try { await fx.open($k); <block $k:str> } finally { await fx.close($k); }
    const $k: string = <str>; await fx.open($k); <step $k:str> await fx.close(<str $k:str>);
    const $k: string = <str>; await Promise.<combinator>([fx.open($k), fx.approve($k)]); await fx.close($k);
    for (const $k of <strs>) { fx.latch($k, false); try { <act $k:str> } finally { fx.latch($k, true); } <slip loop $k:str> }`,
  relative: `
    let $sum: number = 0; for (const $x of <nums>) { if (!($x >= 0 && $sum + $x <lt> <numRef>)) <exit loop> $sum += $x; <slip loop $sum:var> <spend>(<str>, $x); }
    const $x: number = <num>; if ($x <lt> <numRef>) { <slip> <spend>(<str>, $x); }
    const $x: number = <num>; <slip> if ($x <= <box=b>.value) <spend>(<str>, $x);
    const $all: number[] = <nums>; if ($all.every(($x) => $x >= 0 || <bool sync>)) for (const $y of $all) <spend>(<str>, $y);
    2x for (const $k of <strs>) { <slip loop $k:str> <spend>($k, <num>); }
    let $n: number = 0; await Promise.<combinator>(<strs>.map(async ($k) => { await fx.ledger(); if (!($n + 1 <= <numRef=most>)) return; <slip async $n:var> $n++; await fx.pay($k, 1); }));
    2x const $k: string = <str>; const $c = await fx.credit($k); let $sum: number = 0; for (const $x of <nums>) { if (!($sum + $x <lt> $c)) <exit loop> $sum += $x; <slip loop $sum:var> <spend>($k, $x); }
    2x for (const $k of <keys>) { const $c = await fx.credit($k); <slip loop $k:str> if ($c > 0) <spend>($k, $c); }
    2x await Promise.<combinator>(<keys>.map(async ($k) => { const $c = await fx.credit($k); <slip async $k:str> if ($c > 0) await fx.pay($k, $c); }));
    const $by = new Map<string, number>(); for (const $r of <rows>) { const $x = ($by.get($r.id) ?? 0) + $r.amount; if (!($x <= (await fx.credit($r.id)))) continue; $by.set($r.id, $x); <slip loop $by:map $r:row> <spend>($r.id, $r.amount); }
    2x const $k: string = <str>; let $c = await fx.credit($k); for (const $x of <nums>) { if ($x <= $c) <spend>($k, $x); <reread loop $k:str $c:var> } if ($c >= 1) <spend>($k, 1);
    2x const $k: string = <str>; let $ok = await fx.approve($k); for (let $i = 0; $i < <numRef> && $i < 99 && !$ok; $i++) { $ok = await fx.approve(<str $k:str>); <slip loop> } <ask $k:str> if ($ok) await fx.pay($k, 1);
    2x const $k: string = <str>; <ask $k:str> if (await fx.approve($k)) { <ask $k:str> await fx.pay($k, <num>); }
    await Promise.<combinator>(<keys>.map(async ($k) => { if (await fx.approve($k)) { <ask async $k:str> await fx.pay($k, 1); } }));
    const $out: string[] = []; for (const $k of <keys>) if (await fx.approve($k)) $out.push($k); for (const $j of $out) { <slip loop> await fx.pay($j, 1); }
    2x for (const $k of <strs>) { await fx.pay($k, 1); <slip loop $k:str> <tell loop $k:str> }
    await Promise.<combinator>(<strs>.map(async ($k) => { await fx.pay($k, 1); <tell async $k:str> }));
    const $out: string[] = []; for (const $k of <strs>) { try { await fx.pay($k, 1); <slip loop> $out.push($k); } catch { <slip loop> } } await fx.mail($out);
    const $k: string = <str>; await Promise.<combinator>([fx.pay($k, 1), fx.ledger()]); <tell $k:str>
    2x for (const $r of await fx.rows()) { if (!$r.ok) <exit loop> <slip loop $r:row> await fx.pay($r.id, $r.amount); }
    await Promise.<combinator>((await fx.rows()).filter(($r) => $r.ok || <bool sync $r:row>).map(($r) => fx.pay($r.id, 1)));`,
  reread: `
    3x <var=c> = await fx.credit(<strRef>);
    await fx.credit(<strRef>);
    if (<bool>) <var=c> = await fx.credit(<strRef>);
    <var=c> = await fx.credit(<strRef>).catch(() => <num sync>);`,
  ask: `
    4x ;
    await fx.approve(<str>);
    void fx.approve(<strRef>).catch(() => {});
    await fx.ledger();`,
  tell: `
    4x await fx.mail([<strRef>]);
    void fx.mail([<strRef>]).catch(() => {});
    await fx.mail([<strRef>]).catch(() => {});
    if (<bool>) await fx.mail([<strRef>]);`,
  keys: `
    <strs>
    2x [...new Set(<strs>)]`,
  idiom: `
    2x const $x: number = <num>; if ($x >= 0 && $x <lt> <limit>) { <slip> <spend>(<str>, $x); }
    const $x: number = <num>; if ($x < 0 || $x <gt> <limit>) <exit> <spend>(<str>, $x);
    if (<box=b>.value <lt> <limit>) { <step> <spend>(<str>, $b.value); }
    if (<var=v> <lt> <limit>) { <step> <spend>(<str>, $v); }
    const $k: string = <str>; if (<regex>.test($k)) <spend>($k, <num>);
    const $k: string = <strRef>; if (<strs>.includes($k)) <spend>($k, <num>);
    2x let $sum: number = 0; for (const $x of <nums>) { if (!($x >= 0) || $sum + $x <gt> <limit>) <exit loop> $sum += $x; <slip loop $sum:var> <spend>(<str>, $x); }
    let $sum: number = 0; for (const $r of <rows>) { if ($sum + $r.amount > <limit>) continue; try { <spend>($r.id, $r.amount); $sum += $r.amount; } catch { <slip loop $sum:var> } }
    let $rest: number = <limit>; for (const $x of <nums>) { if ($x > 0 && $x <= $rest) { $rest -= $x; <spend>(<str>, $x); } <slip loop $rest:var> }
    2x let $n: number = 0; for (const $k of <strs>) { if ($n <gt> <limit>) <exit loop> <slip loop $n:var> $n++; <spend>($k, <num>); }
    2x const $seen = new Set<string>(); for (const $k of <strs>) { if ($seen.has($k)) continue; $seen.add($k); <slip loop $seen:set $k:str> <spend>($k, <num>); }
    const $by = new Map<string, number>(); for (const $r of <rows>) { const $x = ($by.get($r.id) ?? 0) + $r.amount; if (!($x <lt> <limit>)) continue; $by.set($r.id, $x); <slip loop $by:map $r:row> <spend>($r.id, $r.amount); }
    const $by: Record<string, number> = {}; for (const $k of <strs>) { if (($by[$k] ?? 0) <gt> 1) continue; $by[$k] = ($by[$k] ?? 0) + 1; <spend>($k, 1); }
    const $q: number[] = [...<nums>]; while ($q.length > 0) { const $x = $q.shift()!; if ($x <lt> <limit>) <spend>(<str>, $x); <slip loop $q:list> }
    const $out: number[] = []; for (const $x of <nums>) { if ($x <lt> <limit>) $out.push($x); <slip loop $out:list $x:num> } for (const $y of $out) <spend>(<str>, $y);
    const $out: number[] = <nums>.filter(($x) => $x <lt> <limit>); for (let $i = $out.length - 1; $i > 0; $i--) { const $j = $i % 2; [$out[$i], $out[$j]] = [$out[$j], $out[$i]]; <slip loop $out:list> } for (const $y of $out) <spend>(<str>, $y);
    const $by = new Map<boolean, number[]>(); for (const $x of <nums>) { if (!($x <lt> <limit>)) continue; const $g = $by.get($x > 0) ?? []; $g.push($x); $by.set($x > 0, $g); <slip loop $g:list> } for (const $y of $by.get(true) ?? []) <spend>(<str>, $y);
    const $by = new Map<boolean, number[]>(); for (const $x of <nums>) { if ($x <lt> <limit> || <bool>) $by.set($x > 0, [...($by.get($x > 1) ?? []), $x]); } for (const $y of $by.get(true) ?? []) <spend>(<str>, $y);
    let $b: number[] = []; for (const $x of <nums>) { $b.push($x); <slip loop $b:list> if ($b.length <gt> <limit>) { <spend>(<str>, $b.length); $b = []; } }
    const $q: number[] = <nums>.slice(0, <limit>); const $f = async (): Promise<void> => { while ($q.length > 0) { const $x = $q.shift()!; if ($x <lt> <limit>) await fx.pay("a", $x); else await fx.ledger(); } }; const $p = [$f(), $f()]; <slip $q:list> await Promise.all($p);
    const $all: string[] = <strs>; const $x = Math.floor(<limit> / $all.length); for (const $k of new Set($all)) { <spend>($k, $x); <slip loop> }
    let $prev: number = 0; let $cur: number = 0; for (const $x of <nums>) { <spend>(<str>, $prev); $prev = $cur; $cur = <num $x:num $cur:num>; }
    const $all: number[] = <nums>; if ($all.every(($x) => $x <lt> <limit>)) { <slip $all:list> for (const $y of $all) <spend>(<str>, $y); }
    for (let $i = 0; $i <lt> <limit>; $i++) { try { <spend>(<str>, <num>); break; } catch { <slip loop> } }
    let $n: number = 0; await Promise.<combinator>(<strs>.map(async ($k) => { if ($n <gt> <limit>) return; <slip async $n:var> $n++; await fx.pay($k, 1); }));
    let $n: number = 0; const $f = async (): Promise<void> => { if ($n >= 1) return; await fx.approve("a"); $n++; <act async> }; await Promise.<combinator>([$f(), $f()]);
    let $v: number = 1; await Promise.<combinator>([(async () => { await fx.ledger(); $v = <num async>; })(), (async () => { <step async> fx.note(<str async>, $v); })()]); <spend>(<str>, $v);`,
});

/** Module-level declarations, and what they put in scope. `disturb` is called from outside the run. */
export const PRELUDES = [
  { source: "let level: number = 1; export function disturb(x: number): void { level = x; }", scope: { level: "var" } },
  { source: "let level: number = 1;", scope: { level: "var" } },
  { source: "const config = { value: 2 };", scope: { config: "box" } },
  {
    source:
      "const config = { value: 2 }; const same = config; export function disturb(x: number): void { same.value = x; }",
    scope: { config: "box" },
  },
  {
    source:
      "const fees: number[] = [1, 2]; export function disturb(x: number): void { if (fees.length < 9) fees.push(x); }",
    scope: { fees: "list" },
  },
];
