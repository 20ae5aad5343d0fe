//! A program that fits its heap without the cache fits it with the cache.

use super::support::{ALL, Project};

#[test]
fn modules_that_are_reloaded_or_dropped_are_freed() {
    let main = "const fs = require('fs');
                const load = (file) => { require(file); delete require.cache[file]; module.children.pop(); };
                for (let round = 0; round < 2000; round++) load(`${__dirname}/rules.js`);
                for (let build = 0; build < 120; build++) {
                  const file = `${__dirname}/bundle-${build}.js`;
                  fs.writeFileSync(file, `module.exports = ${build}; // ${'-'.repeat(400_000)}`);
                  load(file);
                  fs.unlinkSync(file);
                }
                console.log('finished');";
    let rules = format!("module.exports = () => '{}';", "-".repeat(40_000));
    for p in Project::on(ALL, &[("main.js", main), ("rules.js", &rules)]) {
        let run = p.twice("--max-old-space-size=32 main.js");
        assert_eq!(run.prints("finished").count("cached"), 2001);
    }
}

#[test]
fn what_is_dropped_from_a_large_heap_is_freed_too_and_is_still_cached() {
    let main = "for (let n = 0; n < 40; n++) {
                  require(`./parts/${n}.js`);
                  delete require.cache[`${__dirname}/parts/${n}.js`];
                  module.children.pop();
                }
                for (let round = 0; round < 3; round++) gc({ type: 'major', flavor: 'last-resort' });
                console.log(process.memoryUsage().heapUsed < 20e6);";
    let p = Project::new(24, &[("main.js", main)]);
    for n in 0..40 {
        p.write(&format!("parts/{n}.js"), format!("exports.n = {n}; // {}", "-".repeat(1_000_000)));
    }
    p.warm("--expose-gc main.js").prints("true");
}
