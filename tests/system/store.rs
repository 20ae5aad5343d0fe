//! Many processes over one store, with no daemon.

use std::{os::unix::fs::PermissionsExt, process::Command};

use preheat_tests::Paused;

use crate::support::{Machine, Run, Server, eventually, small_program};

fn at_once(machine: &Machine) -> Vec<Run> {
    std::thread::scope(|scope| {
        let runs: Vec<_> = (0..8).map(|_| scope.spawn(|| machine.run("main.mjs"))).collect();
        runs.into_iter().map(|run| run.join().unwrap()).collect()
    })
}

#[test]
fn of_many_processes_that_start_cold_at_once_one_links() {
    let machine = small_program();
    let runs = at_once(&machine);
    assert_eq!(runs.iter().map(|run| run.prints("20").count("linked")).sum::<u64>(), 1);
    assert_eq!(machine.stored(".image").len(), 1);
    machine.run("main.mjs").prints("20").is_warm();
}

#[test]
fn of_many_processes_that_start_cold_at_once_one_fetches() {
    let server = Server::start();
    let a = small_program().with("PREHEAT_SERVER", &server.url);
    a.run("main.mjs");
    let runs = at_once(&a.another());
    assert_eq!(
        runs.iter().map(|run| run.prints("20").compiled(0).count("exchanges")).sum::<u64>(),
        1
    );
}

#[test]
fn the_second_start_is_warm_without_sync() {
    let machine = small_program().with("PREHEAT_SYNC", "");
    machine.run("main.mjs").prints("20").compiled(22);
    machine.run("main.mjs").prints("20").is_warm();
}

#[test]
fn a_program_that_never_exits_is_saved_while_it_runs() {
    let main = format!("require('./late.cjs'); if (process.argv[2]) {{ {} }}", Paused::SCRIPT);
    let machine = Machine::new(&[("main.cjs", &main), ("late.cjs", "")]).with("PREHEAT_SYNC", "");
    let service = Paused::start(&mut machine.command(&["run", "main.cjs", "stay"])).unwrap();
    eventually(|| machine.stored("/payloads/").len() == 2 && !machine.stored("/record").is_empty());
    drop(service);
    machine.run("main.cjs").prints("").compiled(0);
}

#[test]
fn a_running_process_keeps_its_image_when_another_replaces_it() {
    let main = "const f = () => 'old text'; console.log('paused');
                const wait = setInterval(() => import('./go.mjs').then(() => { console.log(String(f)); process.exit(); }, () => {}), 20);
                setTimeout(() => clearInterval(wait), 60_000);";
    let machine = Machine::new(&[("main.mjs", main)]);
    machine.preheat(&["build", "main.mjs"]);
    let old_image = machine.stored(".image");
    let mut command = machine.command(&["run", "main.mjs"]);
    let mut running = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines =
        std::io::BufRead::lines(std::io::BufReader::new(running.stdout.take().unwrap()));
    assert_eq!(lines.next().unwrap().unwrap(), "paused");

    machine.write("main.mjs", "console.log('new');");
    machine.run("main.mjs").prints("new");
    assert!(!old_image[0].exists());
    machine.write("go.mjs", "");
    assert_eq!(lines.next().unwrap().unwrap(), "() => 'old text'");
    assert!(running.wait().unwrap().success());
    machine.run("main.mjs").prints("new");
}

#[test]
fn the_store_is_private_and_one_that_others_can_write_is_not_used() {
    let machine = small_program();
    machine.run("main.mjs");
    let folder = machine.store().join("v1");
    assert_eq!(fs_err::metadata(&folder).unwrap().permissions().mode() & 0o777, 0o700);
    fs_err::set_permissions(&folder, std::fs::Permissions::from_mode(0o777)).unwrap();
    machine.run("main.mjs").prints("20").compiled(22).missed("store_unusable");
}

#[test]
fn a_store_that_cannot_be_written_costs_only_a_miss() {
    let machine = small_program();
    machine.run("main.mjs");
    fs_err::remove_dir_all(machine.store().join("v1/programs")).unwrap();
    fs_err::write(machine.store().join("v1/programs"), "in the way").unwrap();
    machine.run("main.mjs").prints("20").missed("not_saved");
    machine.with("PREHEAT_DIR", "main.mjs").run("main.mjs").prints("20").missed("store_unusable");
}

#[test]
fn backup_tools_skip_the_store_and_nothing_beside_it() {
    let archived = |machine: &Machine| {
        machine.run("main.mjs").prints("20");
        let script = "tar --create --exclude-caches-all --directory \"$0\" . | tar --list";
        let listed = Command::new("sh").args(["-c", script]).arg(machine.store()).output();
        String::from_utf8(listed.unwrap().stdout).unwrap()
    };
    let (alone, shared) = (small_program(), small_program());
    assert_eq!(archived(&alone), "");
    assert!(alone.store().join("CACHEDIR.TAG").exists());

    fs_err::create_dir(shared.store()).unwrap();
    fs_err::write(shared.store().join("notes"), "not a cache").unwrap();
    assert_eq!(archived(&shared), "./\n./notes\n");
}
