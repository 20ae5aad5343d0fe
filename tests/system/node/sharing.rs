//! What one machine compiles, another starts with, and source stays where it is.

use walkdir::WalkDir;

use super::{
    either::Either,
    support::{FULL, Project},
};
use crate::support::Server;

const PROGRAM: &[(&str, &str)] = &[
    ("main.mjs", "import './ballast/index.mjs'; import word from 'dep'; console.log(word());"),
    ("node_modules/dep/package.json", r#"{ "main": "index.mjs" }"#),
    (
        "node_modules/dep/index.mjs",
        "export default () => ['plumless', new Error().stack.split('\\n')[1]].join();",
    ),
];

fn holds(server: &Server, text: &str) -> bool {
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = WalkDir::new(server.data.path()).into_iter().flatten();
    files.filter_map(|file| std::fs::read(file.path()).ok()).any(|bytes| {
        [text.as_bytes(), &wide].iter().any(|part| bytes.windows(part.len()).any(|w| w == *part))
    })
}

#[test]
fn another_machine_starts_warm_under_its_own_paths_and_with_its_own_edits() {
    let server = Server::start();
    for a in Either::each(PROGRAM).filter(|a| a.major > 20) {
        let a = a.with("PREHEAT_SERVER", &server.url);
        assert!(a.once("main.mjs").compiled(23).count("pushed_bytes") > 0);

        let first = a.another().once("main.mjs");
        let counts = ["resolved", "exchanges", "pushed_bytes"].map(|name| first.hit().count(name));
        assert_eq!(counts, [0, 1, 0], "{}", first.report);

        let edited = a.another();
        edited.write(PROGRAM[2].0, &PROGRAM[2].1.replace("plumless", "buckeroo"));
        assert!(edited.once("main.mjs").compiled(1).stdout.starts_with("buckeroo"));

        let shadowed = a.another();
        shadowed.write("node_modules/dep/package.json", r#"{ "main": "other.mjs" }"#);
        shadowed.write("node_modules/dep/other.mjs", "export default () => 'other';");
        shadowed.once("main.mjs").prints("other").compiled(1);
    }
}

#[test]
fn node_20_shares_bytecode_only_between_checkouts_at_one_path() {
    let server = Server::start();
    let a = Either::new(20, true, PROGRAM);
    let a = a.with("PREHEAT_SERVER", &server.url);
    a.once("main.mjs").compiled(23);
    fs_err::remove_dir_all(a.store()).unwrap();
    a.once("main.mjs").hit();

    let b = a.another();
    b.once("main.mjs").compiled(23);
    b.once("main.mjs").hit();
}

#[test]
fn a_program_that_the_server_has_never_seen_gets_the_payloads_that_it_has() {
    let server = Server::start();
    for a in Either::each(PROGRAM).filter(|a| a.major > 20) {
        let a = a.with("PREHEAT_SERVER", &server.url);
        a.cached("main.mjs").compiled(23);
        let b = a.another();
        b.write("second.mjs", "import './ballast/index.mjs'; console.log('second');");
        let run = b.cached("second.mjs");
        assert!(run.prints("second").compiled(1).count("exchanges") <= 3, "{}", run.report);
    }
}

#[test]
fn no_comment_and_no_inline_source_map_reaches_the_server() {
    let map = "//# sourceMappingURL=data:application/json;base64,c2VjcmV0IG9yaWdpbmFs";
    let main = "import './ballast/index.mjs'; import './mapped.mjs'; import './wide.mjs';
                console.log('a public literal'); // a private remark";
    let server = Server::start();
    for a in Either::each(&[("main.mjs", main)]).filter(|a| a.major > 20) {
        a.write("mapped.mjs", &format!("export default 1;\n{map}"));
        a.write("wide.mjs", &format!("export default '漢';\n{}\n// more", map.replace('#', "@")));
        let a = a.with("PREHEAT_SERVER", &server.url);
        a.warm("main.mjs").prints("a public literal");
        a.another().cached("main.mjs").prints("a public literal").compiled(2);
    }
    assert!(holds(&server, "a public literal"));
    assert!(!holds(&server, "c2VjcmV0IG9yaWdpbmFs") && !holds(&server, "a private remark"));
}

#[test]
fn neither_stripped_typescript_nor_a_map_that_a_hook_adds_reaches_the_server() {
    let files = [
        ("main.mts", "import './ballast/index.mjs'; import './old.cts'; import './a.mjs'; import './b.cjs'; // a private remark"),
        ("old.cts", "console.log('a public literal' as string); // a private remark"),
        ("a.mjs", "export default 1;"),
        ("b.cjs", "module.exports = 1;"),
        (
            "hook.cjs",
            "const map = '\\n//# source' + 'MappingURL=data:application/json;base64,' + btoa('secret original');
             require('module').registerHooks({
               load(url, context, next) {
                 const loaded = next(url, context);
                 return /\\/[ab]\\.[mc]js$/.test(url) ? { ...loaded, source: loaded.source + map } : loaded;
               },
             });",
        ),
    ];
    let server = Server::start();
    for a in Project::on(FULL, &files) {
        let a = a.with("PREHEAT_SERVER", &server.url);
        assert!(a.once("main.mts").prints("a public literal").count("pushed_bytes") > 0);
        a.twice("--require ./hook.cjs main.mts").prints("a public literal");
        assert!(a.another().once("main.mts").count("cached") >= 23);
    }
    assert!(!holds(&server, "c2VjcmV0IG9yaWdpbmFs") && !holds(&server, "a private remark"));
}
