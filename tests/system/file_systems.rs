//! Projects and stores on file systems whose `stat` cannot be believed, or whose files can vanish.

use std::{
    os::unix::fs::{FileExt, MetadataExt},
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    in_place::opened,
    midway::{ENGINES, Waiting, lazy_program, start},
    support::Machine,
};

/// Runs the calling test again in namespaces of its own, with which its mounts and daemons end.
fn in_own_namespace(test: impl FnOnce()) {
    const IS_INSIDE: &str = "TEST_HAS_OWN_NAMESPACE";
    if std::env::var_os(IS_INSIDE).is_some() {
        return test();
    }
    let mut again = Command::new("unshare");
    again.args(["--mount", "--pid", "--kill-child", "--mount-proc"]).env(IS_INSIDE, "1");
    again.arg(std::env::current_exe().unwrap()).args(["--ignored", "--exact"]);
    let output = again.arg(std::thread::current().name().unwrap()).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(text.contains(" 1 passed"), "{text}");
}

/// Runs a script in the folder that holds `project` and `store`.
#[track_caller]
fn shell(machine: &Machine, script: &str) {
    let mut shell = Command::new("sh");
    let output = shell.args(["-ec", script]).current_dir(scratch(machine)).output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
}

fn scratch(machine: &Machine) -> &Path {
    machine.root.parent().unwrap()
}

/// It is unmounted when this is dropped.
struct Mount(PathBuf);

impl Mount {
    /// `command` takes the folder as its last argument.
    fn new(machine: &Machine, command: &str, folder: &str) -> Self {
        shell(machine, &format!("mkdir -p {folder}; {command} {folder}"));
        Self(scratch(machine).join(folder))
    }

    /// Of `lower`, over the project.
    fn overlay(machine: &Machine, lower: &str) -> Self {
        shell(machine, "mkdir -p empty");
        Self::new(machine, &format!("mount -t overlay -o lowerdir={lower}:empty none"), "project")
    }

    /// A view of `source` that answers `stat` from a cache, as that of another host does.
    fn fuse(machine: &Machine, source: &str, folder: &str) -> Self {
        Self::new(
            machine,
            &format!("bindfs -o attr_timeout=600,entry_timeout=600 {source}"),
            folder,
        )
    }
}

impl Drop for Mount {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg("--lazy").arg(&self.0).status();
    }
}

fn stamp(path: &Path) -> [i64; 6] {
    let it = fs_err::metadata(path).unwrap();
    [it.ino() as i64, it.size() as i64, it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec()]
}

/// Both engines print `expected`, and then start warm without saving anything.
#[track_caller]
fn comes_to_rest_on(machine: &Machine, expected: &str) {
    // A record's stamp changes with each save.
    let records = || machine.stored("/record").iter().map(|path| stamp(path)).collect::<Vec<_>>();
    for engine in ENGINES {
        // Node may replace a first start's bytecode in the second.
        (0..2).for_each(|_| _ = start(machine, engine).prints(expected));
        let before = records();
        start(machine, engine).prints(expected).is_warm();
        assert_eq!(records(), before, "{engine} saved again");
    }
}

/// `build` packs the folder `source` into the file `image`.
fn follows_a_rebuild(build: &str, is_below_an_overlay: bool) {
    let machine = lazy_program();
    shell(&machine, "cp -r project source");
    let stamps = ["1", "2"].map(|version| {
        shell(&machine, &format!("echo 'export default {version};' > source/lazy.mjs"));
        shell(&machine, &format!("touch -d @1.5 source/*; rm -f image; {build}"));
        let folder = if is_below_an_overlay { "lower" } else { "project" };
        let _image = Mount::new(&machine, "mount -o loop,ro image", folder);
        let _overlay = is_below_an_overlay.then(|| Mount::overlay(&machine, "lower"));
        comes_to_rest_on(&machine, version);
        stamp(&machine.root.join("lazy.mjs"))
    });
    assert_eq!(stamps[0], stamps[1], "the build is not reproducible");
}

#[test]
#[ignore = "mounts file systems, which takes root"]
fn a_rebuilt_squashfs_or_erofs_image_is_not_stale() {
    in_own_namespace(|| {
        for build in ["mksquashfs source image", "mkfs.erofs image source"] {
            follows_a_rebuild(build, false);
            follows_a_rebuild(build, true);
        }
    });
}

#[test]
#[ignore = "mounts file systems, which takes root"]
fn a_rebuilt_ext4_image_is_not_stale() {
    let set = |field| format!("debugfs -w -R 'set_inode_field lazy.mjs {field}' image");
    let build = format!("mke2fs -t ext4 -I 256 -d source image 8M; {}", set("ctime @1"));
    in_own_namespace(|| {
        follows_a_rebuild(&build, true);
        follows_a_rebuild(&format!("{build}; {}", set("ctime_extra 4000")), false);
    });
}

#[test]
#[ignore = "mounts file systems, which takes root"]
fn an_edit_that_an_attribute_cache_hides_is_seen() {
    in_own_namespace(|| {
        for is_below_an_overlay in [false, true] {
            let machine = lazy_program();
            shell(&machine, "mv project source");
            let folder = if is_below_an_overlay { "lower" } else { "project" };
            let _fuse = Mount::fuse(&machine, "source", folder);
            let _overlay = is_below_an_overlay.then(|| Mount::overlay(&machine, "lower"));
            comes_to_rest_on(&machine, "1");
            shell(&machine, "printf 'export default 2;' > source/lazy.mjs");
            comes_to_rest_on(&machine, "2");
        }
    });
}

#[test]
#[ignore = "mounts file systems, which takes root"]
fn a_file_without_a_stamp_is_checked_whenever_it_is_loaded() {
    in_own_namespace(|| {
        let machine = lazy_program();
        let main = "require('./user.cjs');
            delete require.cache[__dirname + '/lazy.cjs'];
            process.argv[2] && eval(process.argv[2]);
            console.log(require('./lazy.cjs'));";
        machine.write("main.cjs", main);
        machine.write("user.cjs", "require('./lazy.cjs');");
        machine.write("lazy.cjs", "module.exports = 1;");
        shell(&machine, "mv project source");
        let _fuse = Mount::fuse(&machine, "source", "project");
        (0..2).for_each(|_| _ = machine.preheat(&["node", "main.cjs"]).prints("1"));
        machine.preheat(&["node", "main.cjs"]).prints("1").compiled(0);
        let edit = "require('fs').writeFileSync('../source/lazy.cjs', 'module.exports = 2;')";
        machine.preheat(&["node", "main.cjs", edit]).prints("2");
    });
}

#[test]
#[ignore = "mounts file systems, which takes root"]
fn a_file_system_that_is_mounted_over_a_running_program_is_followed() {
    in_own_namespace(|| {
        for engine in ENGINES {
            let machine = lazy_program();
            shell(&machine, "cp -r project source; echo 'export default 2;' > source/lazy.mjs");
            let waiting = Waiting::warm(&machine, engine);
            let _mount = Mount::new(&machine, "mount --bind source", "project");
            waiting.goes_on_to_print("2");
        }
    });
}

#[test]
#[ignore = "mounts file systems, which takes root"]
fn stamps_hold_in_each_new_container_over_the_same_layers() {
    in_own_namespace(|| {
        let machine = lazy_program();
        shell(&machine, "cp -r project layer; sleep 0.05");
        let first = Mount::overlay(&machine, "layer");
        comes_to_rest_on(&machine, "1");
        drop(first);
        let _second = Mount::overlay(&machine, "layer");
        let warm_start = || _ = start(&machine, "run").prints("1").is_warm();
        assert_eq!(opened(&machine, &[""], warm_start), [""; 0]);
    });
}

#[test]
#[ignore = "mounts file systems, which takes root"]
fn a_program_outlives_an_image_that_another_host_takes_away() {
    in_own_namespace(|| {
        for engine in ENGINES {
            let machine = lazy_program();
            shell(&machine, "mkdir -m 700 remote");
            let _fuse = Mount::new(&machine, "bindfs remote", "store");
            comes_to_rest_on(&machine, "1");
            let waiting = Waiting::warm(&machine, engine);
            // Opening the images again makes the kernel drop their pages.
            shell(&machine, "truncate -s 0 remote/v1/programs/*/*.image");
            shell(&machine, "cat store/v1/programs/*/*.image");
            waiting.goes_on_to_print("1");
            start(&machine, engine).prints("1");
        }
    });
}

#[test]
#[ignore = "mounts file systems, which takes root"]
fn damage_to_an_image_that_an_attribute_cache_hides_is_found() {
    in_own_namespace(|| {
        let machine = lazy_program();
        shell(&machine, "mkdir -m 700 remote");
        let _fuse = Mount::fuse(&machine, "remote", "store");
        (0..2).for_each(|_| _ = start(&machine, "run").prints("1"));
        let image = machine.stored(".image").remove(0);
        // This also fills the cache.
        let size = image.metadata().unwrap().len();
        let image =
            scratch(&machine).join("remote").join(image.strip_prefix(machine.store()).unwrap());
        let image = std::fs::File::options().write(true).open(image).unwrap();
        image.write_all_at(&[0xff; 64], size - 64).unwrap();
        start(&machine, "run").prints("1").missed("damaged_image");
    });
}

#[test]
#[ignore = "mounts file systems, which takes root"]
fn a_store_that_is_baked_into_a_squashfs_image_starts_warm() {
    in_own_namespace(|| {
        let machine = lazy_program();
        comes_to_rest_on(&machine, "1");
        shell(&machine, "mksquashfs store image");
        let machine = machine.with("PREHEAT_READ_ONLY", "1");
        let _image = Mount::new(&machine, "mount -o loop,ro image", "store");
        comes_to_rest_on(&machine, "1");
    });
}
