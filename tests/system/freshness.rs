//! Stale code never runs, and relinking comes to an end.

use preheat_quickjs::{Ending, Options, Runtime, rquickjs::Function};

use crate::support::{Machine, small_program};

/// After `change`, the next start must print `expected`, and the one after it must be warm.
#[track_caller]
fn follows(machine: &Machine, change: impl FnOnce(&Machine), expected: &str) {
    machine.run("main.mjs");
    assert_ne!(machine.run("main.mjs").is_warm().stdout.trim_end(), expected);
    change(machine);
    machine.run("main.mjs").prints(expected);
    assert_eq!(machine.run("main.mjs").prints(expected).is_warm().count("resolved"), 0);
}

#[test]
fn an_edit_compiles_only_that_module() {
    let machine = small_program();
    machine.run("main.mjs").prints("20");
    machine.write("lib/3.mjs", "export const v3 = 2;");
    assert_eq!(
        machine.run("main.mjs").prints("21").compiled(1).missed("changed").count("in_place"),
        21
    );
    machine.run("main.mjs").prints("21").is_warm();
    machine.write("lib/3.mjs", "export const v3 = 1;");
    machine.run("main.mjs").prints("20").compiled(0);
}

#[test]
fn an_edit_that_keeps_the_size_and_the_modification_time_is_seen() {
    let edit = |machine: &Machine| {
        let path = machine.root.join("lib/0.mjs");
        let modified = fs_err::metadata(&path).unwrap().modified().unwrap();
        machine.write("lib/0.mjs", "export const v0 = 9;");
        std::fs::File::open(path).unwrap().set_modified(modified).unwrap();
    };
    follows(&small_program(), edit, "28");
}

#[test]
fn importers_are_bound_afresh_when_an_exporter_moves_its_variables() {
    let machine = Machine::new(&[
        (
            "main.mjs",
            "import { a, b } from './barrel.mjs'; import * as all from './barrel.mjs'; console.log(a, b, { ...all });",
        ),
        ("barrel.mjs", "export * from './middle.mjs'; export * from './other.mjs';"),
        ("middle.mjs", "export { a, b } from './leaf.mjs';"),
        ("leaf.mjs", "export const a = 'a', b = 'b';"),
        ("other.mjs", ""),
    ]);
    follows(
        &machine,
        |m| m.write("leaf.mjs", "const x = 0; export const b = 'B', a = 'A';"),
        "A B { a: 'A', b: 'B' }",
    );
    follows(
        &machine,
        |m| m.write("other.mjs", "export const c = 1;"),
        "A B { a: 'A', b: 'B', c: 1 }",
    );
    machine.write("other.mjs", "export const a = 1;");
    machine.run("main.mjs").fails_with(&["conflicting star exports named 'a'"]);
}

fn with_package() -> Machine {
    Machine::new(&[
        ("main.mjs", "import './src/user.mjs';"),
        ("src/user.mjs", "import name from 'dep'; console.log(name);"),
        ("node_modules/dep/package.json", r#"{ "exports": "./one.js" }"#),
        ("node_modules/dep/one.js", "module.exports = 'one';"),
        ("node_modules/dep/two.js", "module.exports = 'two';"),
    ])
}

#[test]
fn a_nearer_package_shadows_the_one_in_the_image() {
    follows(
        &with_package(),
        |m| m.write("src/node_modules/dep/index.js", "module.exports = 'near';"),
        "near",
    );
}

#[test]
fn a_changed_exports_map_is_followed() {
    follows(
        &with_package(),
        |m| m.write("node_modules/dep/package.json", r#"{ "exports": "./two.js" }"#),
        "two",
    );
}

#[test]
fn a_file_that_becomes_a_link_is_followed() {
    follows(&with_package(), |m| m.link("node_modules/dep/one.js", "two.js"), "two");
}

#[test]
fn a_link_that_leads_elsewhere_is_followed() {
    let machine = Machine::new(&[
        ("main.mjs", "import './current/v.mjs';"),
        ("v1/v.mjs", "console.log(1);"),
        ("v2/v.mjs", "console.log(2);"),
    ]);
    machine.link("current", "v1");
    follows(&machine, |m| m.link("current", "v2"), "2");
}

#[test]
fn a_folder_that_becomes_a_link_gives_its_modules_new_paths() {
    let machine = Machine::new(&[
        ("main.mjs", "import './old/where.mjs';"),
        ("old/where.mjs", "console.log(import.meta.dirname.split('/').pop());"),
    ]);
    let moved = |machine: &Machine| {
        fs_err::rename(machine.root.join("old"), machine.root.join("new")).unwrap();
        machine.link("old", "new");
    };
    follows(&machine, moved, "new");
}

#[test]
fn a_new_package_json_changes_a_modules_format() {
    let machine = Machine::new(&[
        ("main.mjs", "import './lib/a.js';"),
        ("lib/a.js", "console.log(typeof require);"),
    ]);
    follows(&machine, |m| m.write("lib/package.json", r#"{ "type": "module" }"#), "undefined");
}

#[test]
fn a_new_file_wins_over_a_folder_for_require() {
    let machine = Machine::new(&[
        ("main.mjs", "import './user.cjs';"),
        ("user.cjs", "console.log(require('./thing'));"),
        ("thing/index.js", "module.exports = 'folder';"),
    ]);
    follows(&machine, |m| m.write("thing.js", "module.exports = 'file';"), "file");
}

#[test]
fn a_deleted_module_is_an_error_although_the_image_has_it() {
    let machine = small_program();
    machine.run("main.mjs").prints("20");
    machine.remove("lib/7.mjs");
    machine.run("main.mjs").fails_with(&["Cannot find module", "lib/7.mjs"]);
}

#[test]
fn a_file_is_checked_at_the_moment_of_its_use() {
    let machine = Machine::new(&[
        (
            "main.mjs",
            "import './lib/index.mjs'; import load from './load.cjs'; change();
                      globalThis.seen = [(await import('./late.mjs')).default, load()].join();",
        ),
        ("load.cjs", "module.exports = () => require('./late.cjs');"),
    ]);
    // Enough modules for the start to check ahead on a thread.
    crate::support::write_library(&machine, "lib", 150, 1);
    let write_version = |root: &std::path::Path, version: u32| {
        fs_err::write(root.join("late.mjs"), format!("export default {version};")).unwrap();
        fs_err::write(root.join("late.cjs"), format!("module.exports = {version};")).unwrap();
    };
    let run = |version_written_mid_run: u32| {
        let mut options = Options::default();
        options.cache.store = Some(machine.store());
        let mut runtime = Runtime::load(machine.root.join("main.mjs"), options).unwrap();
        let root = machine.root.clone();
        runtime.context().with(|ctx| {
            let change =
                Function::new(ctx.clone(), move || write_version(&root, version_written_mid_run));
            ctx.globals().set("change", change).unwrap();
        });
        assert_eq!(runtime.run(), Ending::Exited(0));
        let seen: String = runtime.context().with(|ctx| ctx.globals().get("seen").unwrap());
        (seen, runtime.finish().compiled)
    };
    assert_eq!(run(1), ("1,1".into(), 155));
    assert_eq!(run(1), ("1,1".into(), 0));
    assert_eq!(run(2), ("2,2".into(), 2));
    assert_eq!(run(2), ("2,2".into(), 0));
}

#[test]
fn the_roles_of_one_entry_accumulate_and_temporary_files_drop_out() {
    let machine = Machine::new(&[("main.mjs", "await import(`./${process.argv[2]}.mjs`);")]);
    let roles = ["first-role", "temporary-role", "second-role"];
    let image_has = |role: &str| {
        let image = fs_err::read(&machine.stored(".image")[0]).unwrap();
        image.windows(role.len()).any(|bytes| bytes == role.as_bytes())
    };
    for role in roles {
        machine.write(&format!("{role}.mjs"), format!("console.log('{role}');"));
        machine.preheat(&["run", "main.mjs", role]).prints(role);
        assert!(image_has(role));
        if role == roles[1] {
            machine.remove(&format!("{role}.mjs"));
        }
    }
    assert!(!image_has(roles[1]));
    for role in [roles[0], roles[2]] {
        machine.preheat(&["run", "main.mjs", role]).prints(role).is_warm();
    }
}
