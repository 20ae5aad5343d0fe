//! `docs/commands.md` is made from the command's help. `UPDATE_DOCS=1` rewrites it.

use std::os::unix::process::CommandExt;

use preheat_tests::{checkout, isolated};

use crate::support::PREHEAT;

const INTRODUCTION: &str = "\
<!-- Generated from the command's help: UPDATE_DOCS=1 tests/run --test system reference:: -->

# Commands

This page holds what `preheat help COMMAND` prints. Most commands also take `--help`, but `preheat node`
passes every argument on to Node. The [reference](reference.md) has the exit statuses, the variables and
`preheat.toml`.
";

fn help(command: &[&str]) -> String {
    let mut preheat = isolated(PREHEAT);
    let output = preheat.arg0("preheat").arg("help").args(command).env("NO_COLOR", "1").output();
    let output = output.unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The sections of `command`, and of each command that its help lists, which leaves out hidden ones.
fn sections(command: &[&str]) -> String {
    let help = help(command);
    let level = if command.len() < 2 { "##" } else { "###" };
    let title = [&["preheat"], command].concat().join(" ");
    let lines = Vec::from_iter(help.lines().map(str::trim_end));
    let mut text = format!("\n{level} `{title}`\n\n```text\n{}\n```\n", lines.join("\n"));

    let list = lines.iter().skip_while(|&&line| line != "Commands:").skip(1);
    for name in list.map_while(|line| line.split_whitespace().next()) {
        if name != "help" {
            text += &sections(&[command, &[name]].concat());
        }
    }
    text
}

#[test]
fn the_page_of_commands_is_what_their_help_prints() {
    let (page, file) =
        (INTRODUCTION.to_owned() + &sections(&[]), checkout().join("docs/commands.md"));
    assert!(page.contains("### `preheat token create`"), "subcommands are not found:\n{page}");
    if std::env::var_os("UPDATE_DOCS").is_some_and(|value| value == "1") {
        fs_err::write(&file, &page).unwrap();
    }
    let written = fs_err::read_to_string(&file).unwrap();
    let difference = written.lines().zip(page.lines()).find(|(old, new)| old != new);
    assert!(
        written == page,
        "docs/commands.md is out of date: run this test with UPDATE_DOCS=1\n{difference:#?}"
    );
}
