//! The server's configuration file, and TLS from end to end.

use super::{ENGINES, Serving, output, project, start};
use crate::support::{Machine, eventually};

#[test]
fn a_flag_overrides_a_variable_which_overrides_the_file() {
    let host = Machine::new(&[("etc/preheat.toml", "listen = '127.0.0.1:0'\ndata = 'by-file'")]);
    let serve = || host.command(&["serve", "--config", "etc/preheat.toml"]);
    let folders = || ["etc/by-file", "by-variable", "by-flag"].map(|f| host.root.join(f).exists());

    Serving::start(serve().env("PREHEAT_SERVE_DATA", "by-variable").arg("--data=by-flag"));
    assert_eq!(folders(), [false, false, true]);
    Serving::start(serve().env("PREHEAT_SERVE_DATA", "by-variable"));
    assert_eq!(folders(), [false, true, true]);
    Serving::start(&mut serve());
    assert_eq!(folders(), [true, true, true]);
}

#[test]
fn a_fault_in_the_settings_is_named_and_no_server_starts() {
    let host = Machine::new(&[("pasted.toml", "[ci]\nhash = hunter2")]);
    let example = output(&host, "serve --example-config");
    for (text, cause) in [
        (&*example.replace("#tokens", "tokns"), "unknown field `tokns`"),
        ("auth.tokens = 'absent.toml'", "cannot use absent.toml"),
        ("auth.tokens = 'pasted.toml'", "pasted.toml: line 2"),
        ("auth.anonymous_read = ['*']", "needs auth.tokens"),
    ] {
        host.write("preheat.toml", text);
        let flags = ["serve", "--config=preheat.toml", "--listen=127.0.0.1:0", "--data=data"];
        assert!(!host.preheat(&flags).fails_with(&[cause]).stderr.contains("hunter2"));
    }
}

#[test]
fn both_engines_share_over_mutual_tls_with_a_token_from_a_file() {
    let project = project();
    for name in ["server", "client"] {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        project.write(&format!("{name}.pem"), made.cert.pem());
        project.write(&format!("{name}.key"), made.signing_key.serialize_pem());
    }
    project.write("token", output(&project, "token create ci --tokens t.toml --write *") + "\n");
    let host = project.another();
    let flags = "serve --listen=127.0.0.1:0 --data=data --tokens=t.toml --tls-cert=server.pem \
                 --tls-key=server.key --tls-client-ca=client.pem";
    let server = Serving::start(host.command(&[]).args(flags.split(' ')));
    assert!(server.url.starts_with("https://"));

    let project = (project.with("PREHEAT_SERVER", &server.url))
        .with("PREHEAT_TOKEN_FILE", "token")
        .with("PREHEAT_TLS_CA", "server.pem");
    start(&project.another(), "run", "main.cjs").prints("genuine").missed("server_failed");
    let project =
        project.with("PREHEAT_TLS_CERT", "client.pem").with("PREHEAT_TLS_KEY", "client.key");
    for engine in ENGINES {
        start(&project, engine, "main.cjs").prints("genuine").compiled(2);
        start(&project.another(), engine, "main.cjs").prints("genuine").compiled(0);
    }

    // A detached publisher finds the files although the program has left their folder.
    project.write("leaves.cjs", "process.chdir('/');");
    let leaver = project.another().with("PREHEAT_SYNC", "0");
    start(&leaver, "node", "leaves.cjs").prints("");
    eventually(|| !leaver.stored("/shared").is_empty());
}
