//! The local store's size cap.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::Stdio,
    time::{Duration, SystemTime},
};

use preheat_tests::{disk_usage, node_folder};
use walkdir::WalkDir;

use crate::support::{Machine, eventually, small_program, write_library};

const CAP: u64 = 600_000;

fn backdate(folder: &Path, days: u64) {
    let time = SystemTime::now() - Duration::from_secs(days * 86_400);
    for entry in WalkDir::new(folder) {
        File::open(entry.unwrap().path()).unwrap().set_modified(time).unwrap();
    }
}

/// Runs a program whose 22 modules no other has.
fn run_another_program(machine: &Machine, number: u64) {
    let entry = format!("p{number}.mjs");
    write_library(machine, &format!("lib{number}"), 20, number);
    machine.write(
        &entry,
        format!("import {{ sum }} from './lib{number}/index.mjs'; console.log(sum);"),
    );
    machine.run(&entry).prints(&(20 * number).to_string());
}

/// Saves something under a cap that nothing fits in.
fn trim_everything(machine: &Machine) {
    machine.write("trim.mjs", format!("// {:?}", SystemTime::now()));
    machine
        .execute(machine.command(&["run", "trim.mjs"]).env("PREHEAT_DIR_MAX_SIZE", "1"))
        .prints("");
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap().into()
}

#[test]
fn the_store_stays_under_its_cap_and_keeps_the_latest_program() {
    let machine = Machine::new(&[]).with("PREHEAT_DIR_MAX_SIZE", "600 KB");
    for number in 1..=15 {
        run_another_program(&machine, number);
        assert!(disk_usage(&machine.store()) <= CAP, "after {number} programs");
        machine.run(&format!("p{number}.mjs")).is_warm();
    }
    machine.run("p1.mjs").prints("20").missed("no_image");
}

#[test]
fn a_warm_start_counts_as_use() {
    let machine = small_program();
    machine.run("main.mjs");
    backdate(&machine.store(), 3);
    let used = folder_of(&machine.stored("/record")[0]);
    run_another_program(&machine, 2);
    let unused =
        machine.stored("/record").iter().map(|r| folder_of(r)).find(|f| *f != used).unwrap();
    fs_err::create_dir(unused.join("engine")).unwrap();
    fs_err::write(unused.join("engine/large"), vec![1; CAP as usize]).unwrap();
    backdate(&unused, 2);
    machine.run("main.mjs").is_warm();

    // A store without an estimate is measured at its next save.
    fs_err::remove_file(machine.store().join("v1/usage")).unwrap();
    let machine = machine.with("PREHEAT_DIR_MAX_SIZE", CAP.to_string());
    run_another_program(&machine, 3);
    assert!(!unused.exists());
    machine.run("main.mjs").prints("20").is_warm();
}

#[test]
fn a_warm_start_counts_as_use_of_its_payloads() {
    let machine = small_program().with("PREHEAT_NAMESPACE", "team");
    machine.run("main.mjs");
    let needed = machine.stored("");
    run_another_program(&machine, 2);
    let others = machine.stored("").into_iter().filter(|file| !needed.contains(file));
    others.for_each(|file| backdate(&file, 2));
    // An image with another time would be sealed again, by a save that reads the payloads.
    needed.iter().filter(|file| file.extension().is_none()).for_each(|file| backdate(file, 3));
    machine.run("main.mjs").is_warm();

    let payloads = machine.stored("/payloads/").len();
    let size = disk_usage(&machine.store()) - 50_000;
    assert_eq!(
        machine.preheat(&["cache", "prune", "--max-size", &size.to_string()]).status,
        Some(0)
    );
    assert!(machine.stored("/payloads/").len() < payloads);
    fs_err::remove_dir_all(machine.store().join("v1/programs")).unwrap();
    machine.run("main.mjs").prints("20").compiled(0);
}

#[test]
fn a_program_that_does_not_wait_leaves_the_trim_to_another_process() {
    let machine = Machine::new(&[]);
    (1..=8).for_each(|number| run_another_program(&machine, number));
    assert!(disk_usage(&machine.store()) > CAP);
    let machine = machine.with("PREHEAT_SYNC", "").with("PREHEAT_DIR_MAX_SIZE", CAP.to_string());
    run_another_program(&machine, 9);
    eventually(|| disk_usage(&machine.store()) <= CAP);
    machine.run("p9.mjs").prints("180").is_warm();
}

#[test]
fn a_running_process_keeps_an_image_that_is_trimmed() {
    let main = "const f = () => 'mapped text'; console.log('paused');
                const wait = setInterval(() => import('./go.mjs').then(() => { console.log(String(f), f()); process.exit(); }, () => {}), 20);
                setTimeout(() => clearInterval(wait), 60_000);";
    let machine = Machine::new(&[("main.mjs", main)]);
    machine.preheat(&["build", "main.mjs"]);
    let mut running = machine.command(&["run", "main.mjs"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(running.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "paused");

    eventually(|| {
        trim_everything(&machine);
        machine.stored(".image").is_empty()
    });
    machine.write("go.mjs", "");
    assert_eq!(lines.next().unwrap().unwrap(), "() => 'mapped text' mapped text");
    assert!(running.wait().unwrap().success());
}

#[test]
fn a_program_that_is_being_linked_is_spared() {
    let machine = small_program();
    machine.run("main.mjs");
    let lock = File::open(&machine.stored("link.lock")[0]).unwrap();
    lock.lock().unwrap();
    trim_everything(&machine);
    assert!(machine.stored("/payloads/").is_empty());
    machine.run("main.mjs").prints("20").is_warm();
}

#[test]
fn a_loader_loses_only_its_addon_and_only_after_a_while_without_use() {
    let path = format!("{}:{}", node_folder(24).display(), std::env::var("PATH").unwrap());
    let machine = Machine::new(&[("main.cjs", "console.log('ran');")]).with("PATH", path);
    machine.preheat(&["node", "main.cjs"]).prints("ran");
    let (loaders, preload) = (machine.store().join("v1/loaders"), machine.stored("preheat.cjs"));
    // As a service that `preheat env` set up long ago.
    let inherit = || {
        let mut node = preheat_tests::isolated("node");
        node.arg("main.cjs").current_dir(&machine.root).envs(machine.env.clone());
        node.env("NODE_OPTIONS", format!("--require {}", preload[0].display()));
        machine.execute(node.env("PREHEAT_DIR", machine.store()))
    };

    backdate(&loaders, 8);
    inherit().prints("ran").compiled(0);
    trim_everything(&machine);
    assert_eq!(machine.stored("preheat.node").len(), 1);

    backdate(&loaders, 8);
    trim_everything(&machine);
    assert!(machine.stored("preheat.node").is_empty());
    inherit().prints("ran").missed("stepped_aside");

    machine.preheat(&["node", "main.cjs"]).prints("ran");
    assert_eq!(inherit().prints("ran").count("cached"), 1);
}

#[test]
fn a_cap_that_is_not_a_size_is_named() {
    let run = small_program().with("PREHEAT_DIR_MAX_SIZE", "large").run("main.mjs");
    assert_eq!(run.stdout, "20\n");
    assert!(
        run.stderr.contains(r#"PREHEAT_DIR_MAX_SIZE: "large" is not a size"#),
        "{}",
        run.stderr
    );
}
