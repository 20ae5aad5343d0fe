//! A file is checked at the moment of its use, whatever was checked ahead.

use super::{
    either::Either,
    support::{ALL, FULL, Project},
};

const MAIN: &str =
    "import './ballast/index.mjs'; import './change.cjs'; import load from './src/load.mjs';
                    load().then(console.log);";

/// Makes the change that its argument names, before the program loads what that concerns.
const CHANGE: &str = r#"
    const fs = require('node:fs');
    const twin = "export default 'buckeroo';";
    const changes = {
      edit: () => fs.writeFileSync('src/word.mjs', twin),
      child: () => require('node:child_process').execFileSync('cp', ['twin.mjs', 'src/word.mjs']),
      link: () => { fs.rmSync('src/current'); fs.symlinkSync('../v2', 'src/current'); },
      exports: () => fs.writeFileSync('node_modules/dep/package.json', '{ "exports": "./two.mjs" }'),
      shadow: () => fs.cpSync('nearer', 'src/node_modules/dep', { recursive: true }),
      remove: () => fs.rmSync('src/word.mjs'),
    };
    changes[process.argv[2]]?.();"#;

const FILES: &[(&str, &str)] = &[
    ("main.mjs", MAIN),
    ("change.cjs", CHANGE),
    (
        "src/load.mjs",
        "export default async () => {
           try {
             const word = (await import('./word.mjs')).default;
             return [word, (await import('./current/v.mjs')).default, (await import('dep')).default].join();
           } catch (error) { return error.code.replace('ERR_', ''); }
         };",
    ),
    ("src/word.mjs", "export default 'plumless';"),
    ("twin.mjs", "export default 'buckeroo';"),
    ("v1/v.mjs", "export default 1;"),
    ("v2/v.mjs", "export default 2;"),
    ("node_modules/dep/package.json", r#"{ "exports": "./one.mjs" }"#),
    ("node_modules/dep/one.mjs", "export default 'one';"),
    ("node_modules/dep/two.mjs", "export default 'two';"),
    ("nearer/package.json", r#"{ "exports": "./near.mjs" }"#),
    ("nearer/near.mjs", "export default 'near';"),
];

fn sees(changes: &[(&str, &str)]) {
    for p in Either::each(&[]) {
        // Enough modules for a start to check ahead on a thread.
        p.write_ballast(100);
        let restore = || {
            let _ = fs_err::remove_dir_all(p.root.join("src/node_modules"));
            FILES.iter().for_each(|(name, text)| p.write(name, text));
            p.link("src/current", "../v1");
        };
        for (change, expected) in changes {
            restore();
            p.plain(&format!("main.mjs {change}")).prints(expected);
            restore();
            p.cached("main.mjs").prints("plumless,1,one");
            let run = p.cached(&format!("main.mjs {change}"));
            assert!(run.prints(expected).count("cached") >= 104, "{change}: {}", run.report);
        }
    }
}

#[test]
fn a_module_that_the_program_or_its_child_rewrites_is_read_afresh() {
    sees(&[("edit", "buckeroo,1,one"), ("child", "buckeroo,1,one")]);
}

#[test]
fn a_link_that_the_program_moves_and_a_file_that_it_removes_are_seen() {
    sees(&[("link", "plumless,2,one"), ("remove", "MODULE_NOT_FOUND")]);
}

#[test]
fn a_package_that_the_program_changes_or_installs_is_seen() {
    sees(&[("exports", "plumless,1,two"), ("shadow", "plumless,1,near")]);
}

#[test]
fn a_preload_that_rewrites_the_entrys_imports_is_seen() {
    let files = [
        (
            "main.mjs",
            "import './ballast/index.mjs'; import word from './word.mjs'; console.log(word);",
        ),
        ("word.mjs", "export default 'plumless';"),
        (
            "generate.cjs",
            "if (process.env.WORD) require('fs').writeFileSync('word.mjs', `export default '${process.env.WORD}';`);",
        ),
    ];
    for p in Either::each(&files) {
        p.write_ballast(100);
        p.warm("--require ./generate.cjs main.mjs").prints("plumless");
        p.cached("WORD=buckeroo --require ./generate.cjs main.mjs").prints("buckeroo").compiled(1);
    }
}

#[test]
fn an_import_long_after_the_start_sees_what_another_process_wrote_meanwhile() {
    let main = "import './ballast/index.mjs'; import fs from 'node:fs';
                const load = async () => console.log((await import('./late.mjs')).default);
                if (process.argv[2]) {
                  setTimeout(() => fs.writeFileSync('waiting', ''), 400);
                  const poll = setInterval(() => fs.existsSync('go') && (clearInterval(poll), load()), 10);
                  setTimeout(process.exit, 60_000).unref();
                } else load();";
    for p in Either::each(&[("main.mjs", main), ("late.mjs", "export default 'plumless';")]) {
        p.warm("main.mjs").prints("plumless");
        std::thread::scope(|scope| {
            let service = scope.spawn(|| p.cached("main.mjs wait"));
            crate::support::eventually(|| p.root.join("waiting").exists());
            p.write("late.mjs", "export default 'buckeroo';");
            p.write("go", "");
            service.join().unwrap().prints("buckeroo").compiled(1);
        });
        p.cached("main.mjs").prints("buckeroo").hit();
    }
}

#[test]
fn bytecode_is_filed_under_the_text_that_was_compiled_not_under_a_later_one() {
    let main = "import './ballast/index.mjs'; import fs from 'node:fs'; import word from './word.mjs';
                console.log(word());
                if (process.argv[2]) fs.writeFileSync('word.mjs', `export default () => '${process.argv[2]}';`);";
    for p in Either::each(&[("main.mjs", main), ("word.mjs", "export default () => 'plumless';")]) {
        p.cached("main.mjs buckeroo").prints("plumless");
        p.cached("main.mjs plumless").prints("buckeroo");
        p.warm("main.mjs").prints("plumless");
    }
}

#[test]
fn a_required_file_that_is_rewritten_within_one_tick_is_reloaded_each_time() {
    let main = "const seen = [];
                for (const word of ['plumless', 'buckeroo', 'plumless', 'buckeroo']) {
                  require('fs').writeFileSync('word.js', `module.exports = () => '${word}';`);
                  require('fs').writeFileSync('word.json', `\"${word}\"`);
                  seen.push(require('./word.js')()[0] + require('./word.json')[0]);
                  for (const name of ['./word.js', './word.json']) delete require.cache[require.resolve(name)];
                }
                console.log(seen.join());";
    for p in Project::on(ALL, &[("main.js", main)]) {
        assert!(p.twice("main.js").prints("pp,bb,pp,bb").count("cached") >= 2);
    }
}

#[test]
fn an_es_module_that_is_rewritten_is_reloaded_under_a_new_query() {
    let main = "import './ballast/index.mjs'; import fs from 'node:fs';
                for (const [n, word] of process.argv.slice(2).entries()) {
                  fs.writeFileSync('word.mjs', `export default () => '${word}';`);
                  console.log((await import(`./word.mjs?v=${n}`)).default());
                }";
    for p in Project::on(FULL, &[("main.mjs", main)]) {
        p.twice("main.mjs plumless buckeroo").prints("plumless\nbuckeroo");
        let run = p.twice("main.mjs buckeroo plumless");
        assert!(run.prints("buckeroo\nplumless").count("cached") >= 22, "{}", run.report);
    }
}

#[test]
fn what_node_remembers_of_a_package_json_within_a_run_it_still_remembers() {
    // Node reads a package.json once, so it misses this change. The next start must not.
    let main = r#"import './ballast/index.mjs'; import fs from 'node:fs'; import 'dep/first';
                  const map = { './first': './first.mjs', './second': process.argv[2] };
                  if (process.argv[2]) fs.writeFileSync('node_modules/dep/package.json', JSON.stringify({ exports: map }));
                  console.log((await import('dep/second')).default);"#;
    let manifest = r#"{ "exports": { "./first": "./first.mjs", "./second": "./old.mjs" } }"#;
    let files = [
        ("main.mjs", main),
        ("node_modules/dep/package.json", manifest),
        ("node_modules/dep/first.mjs", ""),
        ("node_modules/dep/old.mjs", "export default 'old';"),
        ("node_modules/dep/new.mjs", "export default 'new';"),
    ];
    for p in Either::each(&files) {
        p.another().plain("main.mjs ./new.mjs").prints("old");
        p.cached("main.mjs ./new.mjs").prints("old");
        p.warm("main.mjs").prints("new");
        p.another().plain("main.mjs ./old.mjs").prints("new");
        p.cached("main.mjs ./old.mjs").prints("new");
    }
}
