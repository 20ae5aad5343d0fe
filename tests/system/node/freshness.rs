//! An edit between two starts is seen, and costs only the module that was edited.

use super::{
    either::Either,
    support::{FULL, Project},
};

const PROGRAM: &[(&str, &str)] = &[
    (
        "main.mjs",
        "import './ballast/index.mjs'; import word from './word.mjs'; console.log(word());",
    ),
    ("word.mjs", "export default () => 'plumless';"),
];

/// The words have the same length and the same CRC32, and so do two texts that differ only in them.
const TWINS: [&str; 2] = ["plumless", "buckeroo"];

#[test]
fn an_edit_that_keeps_the_length_the_crc_and_the_modification_time_is_seen() {
    for p in Either::each(PROGRAM) {
        let warm = p.warm("main.mjs");
        let counts = ["modules", "resolved", "linked"].map(|name| warm.count(name));
        assert_eq!(counts, [23, 0, 0], "{}", warm.report);

        let path = p.root.join(p.spell("word.mjs"));
        let modified = fs_err::metadata(&path).unwrap().modified().unwrap();
        for (word, compiled) in [(TWINS[1], 1), (TWINS[0], 0)] {
            p.write("word.mjs", &format!("export default () => '{word}';"));
            std::fs::File::open(&path).unwrap().set_modified(modified).unwrap();
            p.cached("main.mjs").prints(word).compiled(compiled);
            p.cached("main.mjs").prints(word).hit();
        }
    }
}

#[test]
fn twins_that_fool_nodes_own_cache_do_not_fool_a_graph_too_small_for_hooks() {
    for p in Project::on(FULL, &[]) {
        for word in TWINS {
            p.write("main.mjs", format!("console.log('{word}');"));
            p.plain("NODE_COMPILE_CACHE=theirs main.mjs").prints(TWINS[0]);
            p.warm("main.mjs").prints(word);
        }
    }
}

#[test]
fn a_twin_is_seen_in_a_module_that_the_last_start_did_not_load() {
    let main = "import './ballast/index.mjs'; if (process.argv[2]) await import(process.argv[2]);";
    for p in Project::on(FULL, &[("main.mjs", main)]) {
        for word in TWINS {
            p.write("rare.mjs", format!("console.log('{word}');"));
            p.cached("main.mjs").prints("");
            p.warm("main.mjs ./rare.mjs").prints(word);
        }
    }
}

#[test]
fn twins_whose_names_are_twins_too_stay_apart() {
    // Node names a cache entry by the CRC32 of the URL, so these two would share one.
    let main = "import './ballast/index.mjs'; import './plumless.mjs'; import './buckeroo.mjs';";
    for p in Project::on(FULL, &[("main.mjs", main)]) {
        for word in TWINS {
            p.write(&format!("{word}.mjs"), format!("console.log('{word}');"));
        }
        let warm = p.twice("main.mjs");
        assert!(warm.prints("plumless\nbuckeroo").count("cached") >= 22, "{}", warm.report);
        fs_err::remove_dir_all(p.store().join("v1/programs")).unwrap();
        p.twice("main.mjs");
    }
}

#[test]
fn two_files_that_trade_places_are_seen() {
    let files = [
        (
            "main.mjs",
            "import './ballast/index.mjs'; import a from './a.mjs'; import b from './b.mjs';
             console.log(a(), b());",
        ),
        ("a.mjs", "export default () => 'plumless';"),
        ("b.mjs", "export default () => 'buckeroo';"),
    ];
    for p in Either::each(&files) {
        p.warm("main.mjs").prints("plumless buckeroo");
        let [a, b, spare] = ["a.mjs", "b.mjs", "spare"].map(|name| p.root.join(p.spell(name)));
        for (from, to) in [(&a, &spare), (&b, &a), (&spare, &b)] {
            fs_err::rename(from, to).unwrap();
        }
        p.warm("main.mjs").prints("buckeroo plumless");
    }
}

#[test]
fn a_deleted_module_is_nodes_own_error_until_it_returns() {
    for p in Either::each(PROGRAM) {
        p.warm("main.mjs");
        p.remove("word.mjs");
        p.twice("main.mjs").fails_with(&["Cannot find module", "MODULE_NOT_FOUND"]);
        p.write("word.mjs", "export default () => 'back';");
        p.warm("main.mjs").prints("back");
    }
}

#[test]
fn a_checkout_that_moves_keeps_its_bytecode_and_saves_its_new_paths() {
    let files = [
        ("main.mjs", "import './ballast/index.mjs'; import './where.mjs';"),
        ("where.mjs", "console.log(import.meta.filename, new Error().stack.split('\\n')[1]);"),
    ];
    for p in Either::each(&files) {
        p.warm("main.mjs");
        let moved = p.another().with("PREHEAT_DIR", p.store().to_str().unwrap());
        fs_err::remove_dir_all(&p.root).unwrap();
        let run = moved.once("main.mjs");
        assert_eq!(run.stdout.matches(moved.root.to_str().unwrap()).count(), 2);
        // Node 20 cannot give bytecode another file name.
        run.compiled(if p.major == 20 { 23 } else { 0 });
    }
}

#[test]
fn equal_texts_share_bytecode_but_not_state_names_or_neighbours() {
    let counter = "import side from './side.mjs'; let calls = 0;
                   export default () => [side, ++calls, new Error().stack.match(/(\\w+).count/)[1]].join();";
    let files = [
        (
            "main.mjs",
            "import './ballast/index.mjs'; import left from './left/count.mjs';
             import right from './right/count.mjs'; console.log(left(), left(), right());",
        ),
        ("left/count.mjs", counter),
        ("left/side.mjs", "export default 'L';"),
        ("right/count.mjs", counter),
        ("right/side.mjs", "export default 'R';"),
    ];
    for p in Either::each(&files) {
        p.warm("main.mjs").prints("L,1,left L,2,left R,1,right");
    }
}

#[test]
fn the_roles_of_one_entry_accumulate() {
    let files = [
        (
            "main.mjs",
            "import './ballast/index.mjs';
             console.log((await import(`./${process.argv[2]}.mjs`)).default);",
        ),
        ("lint.mjs", "export default 'lint';"),
        ("test.mjs", "export default 'test';"),
    ];
    for p in Either::each(&files) {
        p.cached("main.mjs lint").prints("lint");
        p.cached("main.mjs test").prints("test").compiled(1);
        for role in ["lint", "test"] {
            assert_eq!(p.once(&format!("main.mjs {role}")).prints(role).hit().count("linked"), 0);
        }
    }
}

#[test]
fn modules_under_random_names_that_are_deleted_again_do_not_fill_the_store() {
    let main = "import './ballast/index.mjs'; import fs from 'node:fs';
                const name = `./config.${crypto.randomUUID()}.mjs`;
                fs.writeFileSync(name, `export default '${name.repeat(200)}';`);
                console.log((await import(name)).default.startsWith(name));
                fs.rmSync(name);";
    for p in Either::each(&[("main.mjs", main)]) {
        let sizes = [(); 5].map(|()| {
            let cached = p.cached("main.mjs").prints("true").count("cached");
            (cached, p.stored_bytes())
        });
        assert!(sizes[1..].iter().all(|(cached, _)| *cached == 22), "{sizes:?}");
        assert!(sizes[4].1 < sizes[1].1 + 4096, "{sizes:?}");
    }
}
