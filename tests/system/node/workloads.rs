//! Real npm packages, on Node 24.

use preheat_tests::workloads;
use serde_json::Value;

use super::support::Project;
use crate::support::Server;

fn is_warm_and_prints_the_same(app: &str) {
    let entry = workloads().join("apps").join(app);
    let run = Project::new(24, &[]).warm(&entry.to_str().unwrap().replace(' ', "%20"));
    assert_eq!((run.status, run.stdout.is_empty()), (Some(0), false), "{}", run.stderr);
}

macro_rules! warm_workloads {
    ($($test:ident: $app:literal,)*) => {
        $(#[test]
        fn $test() {
            is_warm_and_prints_the_same($app);
        })*
    };
}

// `nest` and `three` are below.
warm_workloads! {
    aws_is_warm: "aws.mjs",
    babel_is_warm: "babel.cjs",
    effect_is_warm: "effect.mjs",
    eslint_is_warm: "eslint.cjs",
    esm_utils_is_warm: "esm-utils.mjs",
    express_is_warm: "express.cjs",
    fastify_is_warm: "fastify.mjs",
    graphql_is_warm: "graphql.mjs",
    mathjs_is_warm: "mathjs.mjs",
    typescript_is_warm: "typescript.cjs",
    webpack_is_warm: "webpack.cjs",
}

/// Copies `packages` and all that they depend on from the workloads' folder.
fn install(project: &Project, packages: &[&str]) {
    let lockfile = fs_err::read(workloads().join("package-lock.json")).unwrap();
    let locked = &serde_json::from_slice::<Value>(&lockfile).unwrap()["packages"];
    let mut wanted: Vec<String> = packages.iter().map(|name| name.to_string()).collect();
    while let Some(name) = wanted.pop() {
        let folder = format!("node_modules/{name}");
        if project.root.join(&folder).exists() || locked[&folder].is_null() {
            continue;
        }
        project.copy(&workloads().join(&folder), &folder);
        for (path, package) in locked.as_object().unwrap() {
            if *path == folder || path.starts_with(&format!("{folder}/")) {
                let dependencies = package["dependencies"].as_object().into_iter().flatten();
                wanted.extend(dependencies.map(|(name, _)| name.clone()));
            }
        }
    }
}

/// Prints the figures that `docs/performance.md` quotes.
fn is_shared_between_machines(app: &str, packages: &[&str]) {
    let server = Server::start();
    let source = fs_err::read_to_string(workloads().join("apps").join(app)).unwrap();
    let a = Project::new(24, &[(app, &source)]).with("PREHEAT_SERVER", &server.url);
    install(&a, packages);
    let first = a.once(app);
    let (output, modules) = (first.stdout.trim_end(), first.count("modules"));
    assert!(first.prints(output).count("compiled") > 300, "{}", first.report);

    let b = a.another();
    let fetched = b.cached(app);
    let counts = ["cached", "exchanges"].map(|name| fetched.prints(output).hit().count(name));
    assert_eq!(counts, [modules, 1], "{}", fetched.report);
    b.cached(app).prints(output).hit();

    a.write(app, format!("console.log('edited');\n{source}"));
    let edited = a.cached(app);
    edited.prints(&format!("edited\n{output}")).compiled(1);
    let (pushed, pushed_again) = (first.count("pushed_bytes"), edited.count("pushed_bytes"));
    let fetched = fetched.count("fetched_bytes");
    println!("{app}: {modules} modules, pushed {pushed}, fetched {fetched}, edit {pushed_again}");
    assert!(pushed_again > 0 && pushed_again * 5 <= pushed);
}

#[test]
fn nest_is_compiled_on_one_machine_and_starts_warm_on_another() {
    let nest = ["@nestjs/common", "@nestjs/core", "@nestjs/platform-express"];
    is_shared_between_machines("nest.cjs", &[&nest[..], &["reflect-metadata", "rxjs"]].concat());
}

#[test]
fn three_is_compiled_on_one_machine_and_starts_warm_on_another() {
    is_shared_between_machines("three.mjs", &["three"]);
}
