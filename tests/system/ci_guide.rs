//! Follows `docs/ci.md` as it is written, with the npm package and the real jest, Turborepo and Nx.

use std::{net::TcpStream, path::Path, process::Command};

use preheat_tests::{Monorepo, Running, checkout, eventually, free_address};

use crate::support::PREHEAT;

const GUIDE: &str = include_str!("../../docs/ci.md");
const FILES: [(&str, &str); 3] = [
    (
        "babel.config.js",
        "exports.presets = ['@babel/preset-typescript'];
         exports.plugins = ['@babel/plugin-transform-modules-commonjs'];",
    ),
    ("word.ts", "export const word: string = 'genuine';"),
    (
        "word.test.ts",
        "import { word } from './word'; test('is', () => expect(word).toBe('genuine'));",
    ),
];

fn blocks(language: &str) -> Vec<&'static str> {
    let fence = format!("```{language}\n");
    GUIDE.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

/// All that it prints.
#[track_caller]
fn passes(command: &mut Command) -> String {
    let output = command.env("npm_config_offline", "true").output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}\n{text}");
    text
}

/// Adds what `from` has and `to` lacks.
fn add(from: &Path, to: &Path) {
    passes(Command::new("cp").args(["-a", "--no-clobber", "-T"]).args([from, to]));
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn the_guide_takes_a_team_from_nothing_to_shared_bytecode_transforms_and_tasks() {
    let address = free_address();
    let steps = blocks("sh").into_iter().map(|block| block.replace("127.0.0.1:7878", &address));
    let [serve, install, jest, turbo, nx, measure] = Vec::from_iter(steps).try_into().unwrap();

    let host = Monorepo::new("host");
    passes(host.shell(r#""$0" "$1""#).arg(checkout().join("runtime/node/pack")).arg(PREHEAT));
    let serve = serve.replace("preheat serve", "exec preheat serve");
    let mut serve = host.shell(&format!("PATH=$npm_config_prefix/bin:$PATH\n{serve}"));
    serve.env("npm_config_prefix", host.root.join("prefix")).env("npm_config_offline", "true");
    let _server = Running::quietly(&mut serve);
    eventually(|| TcpStream::connect(&address).is_ok());

    let author = Monorepo::new("author");
    let tarball = "preheat-0.1.0.tgz";
    fs_err::copy(host.root.join(tarball), author.root.join(tarball)).unwrap();
    fs_err::remove_dir_all(author.root.join("node_modules")).unwrap();
    passes(&mut author.shell(&install));
    add(&checkout().join("tests/jest/node_modules"), &author.root.join("node_modules"));

    let job = |name: &str, (namespace, token): (&str, &str), step: &str| {
        let repo = Monorepo::new(name);
        if step.contains("npx preheat") {
            add(&author.root.join("node_modules"), &repo.root.join("node_modules"));
            let jest = repo.root.join("node_modules/.bin/jest");
            std::os::unix::fs::symlink("../jest/bin/jest.js", jest).unwrap();
            repo.write("jest.config.json", blocks("json")[0]);
            FILES.iter().for_each(|(name, text)| repo.write(name, text));
        }
        let token = fs_err::read_to_string(host.root.join(format!("{token}.token"))).unwrap();
        let mut shell = repo.shell(&format!("TOKEN={}\n{step}", token.trim()));
        shell.env("NAMESPACE", namespace).env("TMPDIR", repo.root.parent().unwrap());
        (passes(shell.env("PREHEAT_TIMEOUT_MS", "60000")), repo)
    };
    let [main, branch, developer] =
        [("main", "main"), ("pr-7", "branches"), ("main", "developers")];

    // The pull request comes first, and `main` gets nothing of it.
    let compiles_jest = |text: &str| {
        let row = text.lines().find(|row| row.starts_with("jest/bin/jest.js")).unwrap();
        row.contains("no_image")
    };
    for (who, served) in [(branch, 0), (main, 0), (("pr-8", "branches"), 2), (developer, 2)] {
        let (text, _) = job("job", who, &jest);
        assert!(text.contains("1 passed, 1 total"), "{text}");
        assert!(text.contains(&format!("{served} of 2 transforms were cached")), "{text}");
        assert_eq!(compiles_jest(&text), served == 0, "{text}");
    }
    for step in [turbo, nx] {
        assert_eq!(job("branch", branch, &step).1.built_in(), ["branch"; 2]);
        assert_eq!(job("main", main, &step).1.built_in(), ["main"; 2]);
        assert_eq!(job("later", ("pr-8", "branches"), &step).1.built_in(), ["main"; 2]);
    }
    let (text, _) = job("developer", developer, &measure);
    assert!(text.contains("a fresh machine") && text.contains("The last run had"), "{text}");
}
