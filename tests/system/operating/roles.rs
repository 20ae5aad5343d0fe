//! One entry that loads other modules in each of its roles.

use std::thread;

use super::{ENGINES, output, run};
use crate::{
    node::support::Project,
    support::{Run, Server},
};

const ROLES: [&str; 4] = ["web", "worker", "cron", "admin"];

/// Each role loads the entry, a module that all share, and six of its own.
pub fn project() -> Project {
    let entry = "console.log(require(`./${process.argv[2]}/index.cjs`) + require('./all.cjs'));";
    let p = Project::new(24, &[("main.cjs", entry), ("all.cjs", "module.exports = '!';")]);
    for role in ROLES {
        let parts = Vec::from_iter((0..5).map(|n| format!("require('./{n}.cjs');")));
        p.write(
            &format!("{role}/index.cjs"),
            parts.concat() + &format!("module.exports = '{role}';"),
        );
        (0..5).for_each(|n| p.write(&format!("{role}/{n}.cjs"), format!("exports.{role} = {n};")));
    }
    p
}

#[track_caller]
pub fn start(p: &Project, engine: &str, role: &str) -> Run {
    let started = run(p, &format!("{engine} main.cjs {role}"));
    started.prints(&format!("{role}!"));
    started
}

/// A machine that has run one role with no server, and has one now.
fn having_run(engine: &str, role: &str, server: &Server) -> Project {
    let p = project();
    start(&p, engine, role);
    p.with("PREHEAT_SERVER", &server.url)
}

#[track_caller]
fn first_start_is_in_place(like: &Project, engine: &str, role: &str) {
    let first = start(&like.another().with("PREHEAT_TOKEN", "preheat-read-only"), engine, role);
    let counts = ["in_place", "resolved", "exchanges"].map(|name| first.count(name));
    assert_eq!(counts, [8, 0, 1], "{role}: {}", first.report);
}

#[test]
fn roles_that_are_published_at_once_add_up() {
    for engine in ENGINES {
        let server = Server::start();
        let machines = ROLES.map(|role| (having_run(engine, role, &server), role));
        thread::scope(|scope| {
            for (machine, role) in &machines {
                scope.spawn(move || drop(start(machine, engine, role)));
            }
        });
        ROLES.iter().for_each(|role| first_start_is_in_place(&machines[0].0, engine, role));
    }
}

#[test]
fn an_edit_keeps_the_other_roles_and_fetches_nothing() {
    for engine in ENGINES {
        let server = Server::start();
        let [web, worker] = ["web", "worker"].map(|role| having_run(engine, role, &server));
        start(&web, engine, "web");
        start(&worker, engine, "worker");
        worker.write("worker/0.cjs", "exports.edited = true;");
        let edited = start(&worker, engine, "worker");
        let moved = edited.compiled(1).count("pushed_bytes") + edited.count("fetched_bytes");
        assert!(moved < 2500, "{}", edited.report);
        ["web", "worker"].iter().for_each(|role| first_start_is_in_place(&worker, engine, role));
    }
}

#[test]
fn only_what_fits_the_checkout_and_may_be_shared_is_kept() {
    let server = Server::start();
    let [web, worker] = ["web", "worker"].map(|role| having_run("run", role, &server));
    start(&web, "run", "web");
    worker.write("web/0.cjs", "exports.other = 'branch';");
    worker.write("web/preheat.toml", "exclude = ['1.cjs']");
    start(&worker, "run", "worker");
    let first = start(&web.another(), "run", "web");
    assert_eq!(first.compiled(0).count("in_place"), 6);
}

#[test]
fn a_signer_adds_signed_roles_and_never_unsigned_ones() {
    for engine in ENGINES {
        let (server, host) = (Server::start(), project());
        let public = output(&host, "keygen ../key");
        let reader = project().with("PREHEAT_TRUSTED_KEYS", &public);
        let key = host.root.with_file_name("key");
        let signers = ["web", "worker"].map(|role| {
            let p = reader.another().with("PREHEAT_SIGNING_KEY_FILE", key.to_str().unwrap());
            start(&p, engine, role);
            (p.with("PREHEAT_SERVER", &server.url), role)
        });
        start(&having_run(engine, "admin", &server), engine, "admin");
        signers.iter().for_each(|(signer, role)| drop(start(signer, engine, role)));

        let reader = reader.with("PREHEAT_SERVER", &server.url);
        ["web", "worker"].iter().for_each(|role| first_start_is_in_place(&reader, engine, role));
        start(&reader, engine, "admin").compiled(6).missed("untrusted");
    }
}

#[test]
fn roles_that_are_pushed_to_one_tag_at_once_add_up() {
    for engine in ENGINES {
        let server = Server::start();
        let builders = ROLES.map(|role| having_run(engine, role, &server));
        thread::scope(|scope| {
            for builder in &builders {
                scope.spawn(move || output(builder, "push --tag v1"));
            }
        });
        for role in ROLES {
            let machine = builders[0].another();
            assert!(output(&machine, "warm v1 --require-hit-rate 1").contains("26 of 26"));
            assert_eq!(start(&machine, engine, role).compiled(0).count("exchanges"), 0);
        }
    }
}

#[test]
fn a_tag_keeps_a_role_that_the_servers_current_version_has_lost() {
    let server = Server::start();
    let [web, worker, cron] =
        ["web", "worker", "cron"].map(|role| having_run("run", role, &server));
    output(&web, "push --tag v1");
    fs_err::remove_dir_all(cron.root.join("web")).unwrap();
    start(&cron, "run", "cron");
    assert!(output(&worker, "push --tag v1").contains("20 modules"));
}

#[test]
fn an_import_does_not_replace_a_version_that_has_more() {
    let server = Server::start();
    let [web, worker] = ["web", "worker"].map(|role| having_run("run", role, &server));
    output(&web, "export v1 ../file --local");
    start(&web, "run", "web");
    start(&worker, "run", "worker");
    output(&web, "import ../file --push");
    first_start_is_in_place(&web, "run", "worker");
}
