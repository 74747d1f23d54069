//! `ignore_prompts`, however the input is read.

use serde_json::json;

use crate::course::Course;

#[test]
fn javascript_prompts_can_be_ignored() {
    let problem = |is_ignoring| {
        let case = json!({"stdin": "Al\nBo", "stdout": "Hi Al\nHi Bo"});
        let rule = json!({"name": "R", "ignore_prompts": is_ignoring, "cases": {"c": case}});
        Course::new(&format!("languages: [javascript]\nrules:\n  - {rule}\n"))
    };
    let (ignoring, strict) = (problem(true), problem(false));
    let head = "import fs from 'fs'; import readline from 'readline'; import promises from 'readline/promises';
        const ask = () => process.stdout.write('Name: '), greet = (name) => console.log('Hi', name);
        const open = (from) => from.createInterface({ input: process.stdin, output: process.stdout });";
    for body in [
        "const r = open(readline); r.question('A: ', (a) => { greet(a); r.question('B:\\n', (b) => { greet(b); r.close(); }); });",
        "const r = open(promises); greet(await r.question('A: ')); greet(await r.question('B: ')); r.close();",
        "for (const _ of 'ab') { const r = open(promises); greet(await r.question('A: ')); r.close(); }",
        "const r = open(readline); r.prompt(); r.on('line', (name) => { greet(name); r.prompt(); });",
        "ask(); let n = 0; open(readline).on('line', (name) => { greet(name); if (!n++) ask(); });",
        "const lines = open(readline)[Symbol.asyncIterator](); for (const _ of 'ab') { ask(); greet((await lines.next()).value); }",
        "ask(); process.stdin.on('data', (text) => `${text}`.trim().split('\\n').forEach((name) => greet(name)));",
        "ask(); for (const name of fs.readFileSync(0, 'utf8').trim().split('\\n')) greet(name);",
        "for (const _ of 'ab') { const b = Buffer.alloc(3); ask(); fs.readSync(0, b); greet(b.toString('utf8', 0, 2)); }",
    ] {
        ignoring.submit("main.mjs", &format!("{head}\n{body}")).expect(&[]);
    }
    let source = format!("{head}\nask(); greet(fs.readFileSync(0, 'utf8').slice(0, 2)); greet('Bo');");
    strict.submit("main.mjs", &source).expect(&[("R", "wrong-answer")]);
    let unasked = format!("{head}\nfs.readFileSync(0); ask(); greet('Al'); greet('Bo');");
    ignoring.submit("main.mjs", &unasked).expect(&[("R", "wrong-answer")]);
}
