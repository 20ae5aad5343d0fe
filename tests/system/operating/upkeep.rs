//! `cache`, `compare`, `env` and `completions`.

use std::os::unix::fs::PermissionsExt;

use super::{json, output, project, run};
use crate::support::{PREHEAT, Server};

#[test]
fn verify_removes_what_is_damaged_and_nothing_else() {
    let p = project();
    run(&p, "run main.mjs");
    assert_eq!(output(&p, "cache dir"), p.store().to_str().unwrap());
    assert_eq!(output(&p, "cache verify"), "nothing is damaged");
    for file in [&p.stored("/payloads/")[0], &p.stored(".image")[0]] {
        let mut bytes = fs_err::read(file).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs_err::set_permissions(file, PermissionsExt::from_mode(0o600)).unwrap();
        fs_err::write(file, bytes).unwrap();
    }
    let verified = run(&p, "cache verify");
    assert_eq!((verified.status, verified.stdout.lines().count()), (Some(3), 2));
    run(&p, "run main.mjs").prints("first 3").compiled(1).missed("no_image");
}

#[test]
fn prune_removes_programs_that_are_gone_and_clear_spares_only_the_loaders() {
    let p = project();
    p.write("gone.cjs", "");
    ["node gone.cjs", "node main.mjs"].iter().for_each(|line| drop(run(&p, line)));
    p.remove("gone.cjs");
    assert!(json(&p, "cache prune")["freed_bytes"].as_u64() > Some(0));
    assert_eq!(p.stored(".image").len(), 1);
    run(&p, "node main.mjs").compiled(0);
    output(&p, "cache prune --max-size 1KB");
    run(&p, "node main.mjs").compiled(3);

    output(&p, "cache clear");
    let stats = json(&p, "stats");
    assert_eq!(
        [&stats["starts"], &stats["store"]["programs"], &stats["store"]["payloads"]],
        [0; 3]
    );
    assert_eq!(p.stored("preheat.cjs").len(), 1);
}

#[test]
fn compare_runs_both_ways_and_tells_whether_the_output_is_the_same() {
    let p = project();
    for command in ["node main.mjs".into(), format!("{PREHEAT} run main.mjs")] {
        let before = json(&p, "stats")["warm_starts"].as_u64().unwrap();
        let comparison = run(&p, &format!("compare --runs 2 --json -- {command}"));
        assert!(comparison.stdout.contains(r#""is_same":true"#) && comparison.status == Some(0));
        assert_eq!(json(&p, "stats")["warm_starts"], before + 3);
    }

    p.write("telling.cjs", "console.log(new Error().stack.includes('node:preheat'));");
    let differing = run(&p, "compare --runs 1 node telling.cjs");
    assert!(
        differing.status == Some(3)
            && differing.stdout.ends_with("without: false\n  with:    true\n")
    );
    p.write("random.cjs", "console.log(Math.random());");
    assert!(
        output(&p, "compare --runs 1 node random.cjs").ends_with("varies even without the cache.")
    );
    run(&p, "compare absent").fails_with(&["cannot run absent"]);
}

#[test]
fn compare_gives_a_spread_and_times_a_fresh_machine_against_the_server() {
    let p = project();
    run(&p, "compare --fresh node main.mjs").fails_with(&["no server is set"]);
    let server = Server::start();
    let p = p.with("PREHEAT_SERVER", &server.url);
    let run =
        p.finish(&mut p.command(&["compare", "--fresh", "--runs=3", "--json", "node", "main.mjs"]));
    let images = run.report["lines"].as_array().unwrap().iter().map(|line| &line["image"]);
    assert_eq!(images.filter(|&image| image == "fetched").count(), 3, "{}", run.report);

    let it: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!([&it["modules"], &it["cached"]], [3, 3]);
    for (median, range) in [("with_ms", "with_range_ms"), ("without_ms", "without_range_ms")] {
        let [least, median, most] =
            [&it[range][0], &it[median], &it[range][1]].map(|it| it.as_f64());
        assert!(Some(0.0) < least && least < median && median < most, "{it}");
    }

    p.write("cached.cjs", "fs = require('fs'); fs.mkdirSync(require('os').tmpdir() + '/cache');");
    let text = output(&p, "compare --fresh --runs 2 node cached.cjs");
    assert!(text.ends_with("The output and the status are the same."), "{text}");
}

#[test]
fn the_variables_of_env_turn_the_cache_on_whatever_the_stores_path_holds() {
    let p = project().with("PREHEAT_DIR", "../it's \"$a\" 100%").with("PREHEAT_TOKEN", "secret");
    let script =
        format!("eval \"$({PREHEAT} env)\"; cd node_modules; node ../main.mjs; node ../main.mjs");
    let both = p.finish(p.program("sh").args(["-c", &script]));
    assert_eq!(both.prints("first 3\nfirst 3").count("cached"), 3);

    let above = p.root.display();
    for (syntax, line) in [
        ("dockerfile", format!(r#"ENV PREHEAT_DIR="{above}/../it's \"\$a\" 100%""#)),
        ("systemd", format!(r#"Environment="PREHEAT_DIR={above}/../it's \"$a\" 100%%""#)),
    ] {
        let printed = output(&p, &format!("env --for {syntax}"));
        assert!(printed.contains(&line) && !printed.contains("secret"), "{printed}");
    }
}

#[test]
fn the_completions_load_in_bash_and_offer_the_commands() {
    let p = project();
    let script = format!(
        "source <({PREHEAT} completions bash); COMP_WORDS=(preheat i); COMP_CWORD=1
         _preheat preheat i preheat; echo ${{COMPREPLY[*]}}"
    );
    p.finish(p.program("bash").args(["-c", &script])).prints("import inspect");
}
