//! A copy of Preheat in which variables switch mechanisms off. The product has no such switches.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};

use crate::checkout;

/// In `file`, `code` is put after the one occurrence of `anchor`. `OFF` in it tells whether
/// `variable` is set.
struct Switch {
    variable: &'static str,
    file: &'static str,
    anchor: &'static str,
    code: &'static str,
}

const SWITCHES: [Switch; 9] = [
    Switch {
        variable: "WITHOUT_GRAPH",
        file: "client/src/facts/freshness.rs",
        anchor: "pub fn follow(&self, edge: &Edge) -> Option<ModuleId> {",
        code: "if OFF { return None; }",
    },
    Switch {
        variable: "WITHOUT_GRAPH",
        file: "runtime/node/src/program/edges.rs",
        anchor: "self.session.report().resolved += 1;",
        code: "if OFF { return; }",
    },
    Switch {
        variable: "WITHOUT_V8_BYTECODE",
        file: "runtime/node/src/program/unit.rs",
        anchor: "let unit = Unit::new(module_and_syntax, key, home, self.v8_flags, Vec::new());",
        code: "if OFF { return Some(unit); }",
    },
    Switch {
        variable: "WITHOUT_QUICKJS_BYTECODE",
        file: "client/src/session/finder.rs",
        anchor: "pub fn in_image(&self, place: &Place) -> Option<ModuleId> {",
        code: "if OFF { return None; }",
    },
    Switch {
        variable: "WITHOUT_QUICKJS_BYTECODE",
        file: "client/src/session/finder.rs",
        anchor: "pub fn new(resolver: Resolver, config: Option<&Config>) -> Self {",
        code: "let config = config.filter(|_| !OFF);",
    },
    Switch {
        variable: "WITHOUT_EXTERNAL_STRINGS",
        file: "runtime/node/addon/src/external.rs",
        anchor: "let Self { start, length, is_wide, image } = value;",
        code: "if OFF {
            let (mut copy, length) = (ptr::null_mut(), length as isize);
            check_status!(unsafe { match is_wide {
                true => napi::sys::napi_create_string_utf16(env, start.cast(), length, &mut copy),
                false => napi::sys::napi_create_string_latin1(env, start.cast(), length, &mut copy),
            } })?;
            return Ok(copy);
        }",
    },
    Switch {
        variable: "WITHOUT_IN_PLACE",
        file: "runtime/quickjs/src/engine/in_place.rs",
        anchor: "Box::new((image.clone(), records))))?;",
        code: "if OFF {
            let code = Box::leak(Box::new(image.private_engine_section(section::CODE)?)).as_mut_ptr();
            let copy = Relocated { code, atoms: linked_atoms(image).to_vec() };
            return Ok((context, Some(InPlace::new(image, Some(copy)))));
        }",
    },
    Switch {
        variable: "WITHOUT_STRING_TABLE",
        file: "runtime/cli/src/embedded.rs",
        anchor: "options.cache = cache;",
        code: "options.fresh_hash_key = OFF;",
    },
    Switch {
        variable: "WITHOUT_ORDER",
        file: "client/src/program/assemble.rs",
        anchor: "fn layout(nodes: &[Node], entry: Option<u32>) -> Vec<u32> {",
        code: "if OFF { return (0..nodes.len() as u32).collect(); }",
    },
];

fn with_switches(file: &str, mut text: String) -> Result<String> {
    for Switch { variable, anchor, code, .. } in
        SWITCHES.iter().filter(|switch| switch.file == file)
    {
        ensure!(text.matches(anchor).count() == 1, "{file} has no place for {variable}");
        let code = code.replace("OFF", &format!("std::env::var_os({variable:?}).is_some()"));
        text = text.replace(anchor, &format!("{anchor}\n{code}"));
    }
    Ok(text)
}

/// Builds the copy below `folder`, unless that is done, and gives its command.
pub fn build(folder: &Path) -> Result<PathBuf> {
    let copy = folder.join("with-switches");
    let list = ["ls-files", "--cached", "--others", "--exclude-standard"];
    let files = Command::new("git").args(list).current_dir(checkout()).output()?.stdout;
    for file in String::from_utf8(files)?.lines().filter(|file| checkout().join(file).exists()) {
        let text = with_switches(file, fs_err::read_to_string(checkout().join(file))?)?;
        let path = copy.join(file);
        // A file that is left alone keeps its time, which spares Cargo a build.
        if fs_err::read_to_string(&path).ok().as_ref() != Some(&text) {
            fs_err::create_dir_all(path.parent().unwrap_or(&copy))?;
            fs_err::write(path, text)?;
        }
    }
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--quiet", "--release", "--locked", "--package", "preheat"]);
    ensure!(cargo.current_dir(&copy).env("CARGO_TARGET_DIR", "target").status()?.success());
    Ok(copy.join("target/release/preheat"))
}

#[test]
fn every_switch_still_has_its_place() {
    for Switch { file, variable, .. } in &SWITCHES {
        let text = fs_err::read_to_string(checkout().join(file)).unwrap();
        assert!(with_switches(file, text).unwrap().contains(variable));
    }
}
