//! `preheat allow`.

use std::{net::TcpListener, os::unix::fs::PermissionsExt};

use super::{ENGINES, output, project, run};
use crate::{
    node::support::Project,
    support::{Server, eventually},
};

fn naming(server: &str) -> Project {
    let p = project();
    p.write("preheat.toml", format!("server = '{server}'"));
    p
}

#[test]
fn a_server_that_only_the_project_names_is_not_contacted() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let p = naming(&listener.local_addr().unwrap().to_string()).with("PREHEAT_TIMEOUT_MS", "500");
    for engine in ENGINES {
        let line = format!("{engine} main.mjs");
        run(&p, &line).prints("first 3").compiled(3).missed("server_not_allowed");
        run(&p, &line).prints("first 3").is_warm();
    }
    run(&p, "exec -- node main.mjs").prints("first 3");
    for line in ["push --tag v1", "warm v1", "tag list", "export v1 file"] {
        run(&p, line).fails_with(&["run `preheat allow`"]);
    }
    output(&p, "stats");
    assert!(output(&p, "why").contains("run `preheat allow`"));
    let checked = run(&p, "doctor");
    assert!(checked.status == Some(3) && checked.stdout.contains("run `preheat allow`"));

    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.incoming().map_while(Result::ok).count(), 0);
}

#[test]
fn an_allowance_is_for_one_server_in_one_checkout_until_it_is_taken_back() {
    let (server, other) = (Server::start(), Server::start());
    let p = naming(&server.url);
    let is_allowed = |p: &Project| run(p, "tag list").status == Some(0);
    assert!(output(&p, "allow").contains(&server.url) && is_allowed(&p));
    run(&p, "run main.mjs");
    assert!(server.holds("first"));

    fs_err::remove_dir_all(p.store()).unwrap();
    run(&p, "run main.mjs").prints("first 3").compiled(0);
    assert!(!is_allowed(&p.another().with("XDG_DATA_HOME", p.data().to_str().unwrap())));

    p.write("preheat.toml", format!("server = '{}'", other.url));
    run(&p, "run main.mjs").compiled(3).missed("server_not_allowed");
    assert!(!other.holds("first"));
    p.write("preheat.toml", format!("server = '{}/'\nexclude = []", server.url));
    assert!(is_allowed(&p));

    let allowance = p.data().join("preheat/allowed").read_dir().unwrap().next().unwrap().unwrap();
    assert_eq!(allowance.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    fs_err::set_permissions(allowance.path(), PermissionsExt::from_mode(0o666)).unwrap();
    assert!(!is_allowed(&p));

    output(&p, "allow");
    assert!(output(&p, "allow --revoke").contains("no longer allowed") && !is_allowed(&p));
}

#[test]
fn a_detached_publisher_finds_the_allowance_in_the_data_folder_or_the_home_folder() {
    for (line, data) in
        [("run main.mjs", None), ("node main.mjs", None), ("node main.mjs", Some("x"))]
    {
        let server = Server::start();
        let mut p = naming(&server.url).with("PREHEAT_SYNC", "0");
        let home = p.root.with_file_name("home");
        // A relative data folder does not count.
        if let Some(relative) = data {
            p = p.with("XDG_DATA_HOME", relative).with("HOME", home.to_str().unwrap());
        }
        output(&p, "allow");
        assert_eq!(home.join(".local/share/preheat/allowed").exists(), data.is_some());
        run(&p, line).prints("first 3");
        eventually(|| !p.stored("/shared").is_empty());
        assert!(server.holds("word.mjs"));
    }
}
