//! Files that a program compiles itself.

use super::support::{ALL, Project};

const MAIN: &str = "import vm, { compileFunction, Script } from 'node:vm';
    class Own extends Script {}
    const script = new Own('1', { filename: '/a.js' });
    console.log(script instanceof Own, script.runInThisContext(), Object.getPrototypeOf(Script).name);
    console.log(compileFunction('return 2', [], { filename: '/b.js' })(), compileFunction.name);
    console.log(vm.runInNewContext('3', {}, 'file:///c.js'), vm.runInThisContext('4'));
    new Script('1', { filename: '/a.js', cachedData: script.createCachedData() });
    try { new Script('(', '/d.js'); } catch (error) { console.log(error.stack.split('\\n', 5)); }
    if (vm.SourceTextModule) new vm.SourceTextModule('', { identifier: '/e.js' });";

#[test]
fn a_report_counts_the_files_that_go_through_vm_as_compiled() {
    for p in Project::on(ALL, &[("main.mjs", MAIN), ("first.cjs", "import('./main.mjs');")]) {
        for (options, files) in [("", 3), ("--no-warnings --experimental-vm-modules", 4)] {
            let run = p.twice(&format!("{options} first.cjs"));
            assert_eq!(run.missed("compiled_by_program").count("through_vm"), files);
            assert_eq!(run.count("modules"), run.count("cached") + files);
        }
        assert!(
            p.preheat(&["why"]).stdout.contains("through node:vm\n  first.cjs: /a.js, and 3 more")
        );
    }
}
