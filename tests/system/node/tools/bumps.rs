//! A new version of one dependency.

use super::workspace::Workspace;

#[test]
#[ignore = "runs real tools, which is slow"]
fn after_a_bump_only_the_bumped_package_is_compiled() {
    let plugins = Workspace::new("plugins");
    let before = plugins.twice("node parse.cjs");
    before.prints("8.19.0 JSXElement function").hit();

    // What `pnpm update` would write, had it a registry to ask.
    let lockfile = "../../pnpm-lock.yaml";
    plugins.edit("package.json", "8.19.0", "8.19.2");
    for field in ["specifier: ", "version: ", "version: 5.3.2(acorn@"] {
        plugins.edit(lockfile, &format!("{field}8.19.0"), &format!("{field}8.19.2"));
    }
    // The path of a package holds the versions of its peers, so this one moves without changing.
    let peer = || plugins.folder.join("node_modules/acorn-jsx").canonicalize().unwrap();
    let old_path = peer();
    plugins.install();
    assert_ne!(peer(), old_path);

    let after = plugins.once("node parse.cjs");
    after.prints("8.19.2 JSXElement function").compiled(1);
    assert_eq!(after.count("cached"), before.count("cached") - 1);
    plugins.exec("node parse.cjs").prints("8.19.2 JSXElement function").hit();
}
