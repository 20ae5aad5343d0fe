//! A truncated, damaged or foreign file in the store is a miss, and the next start is warm again.

use std::path::Path;

use crate::support::{Machine, small_program};

fn replace(path: &Path, bytes: &[u8]) {
    fs_err::remove_file(path).unwrap();
    fs_err::write(path, bytes).unwrap();
}

fn damaged(bytes: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let place = random.usize(..bytes.len());
    match random.u8(..4) {
        0 => bytes.truncate(place),
        1 => bytes.clear(),
        2 => bytes.push(0),
        _ => bytes[place] ^= 1 << random.u8(..8),
    }
    bytes
}

#[test]
fn a_damaged_image_or_record_is_relinked_from_the_payloads() {
    let machine = small_program();
    machine.run("main.mjs");
    let mut random = fastrand::Rng::with_seed(1);
    for part in [".image", "/record"].repeat(12) {
        let path = &machine.stored(part)[0];
        replace(path, &damaged(&fs_err::read(path).unwrap(), &mut random));
        machine.run("main.mjs").prints("20").compiled(0).missed("damaged_image");
        machine.run("main.mjs").prints("20").is_warm();
    }
}

#[test]
fn an_image_that_is_overwritten_in_place_is_noticed() {
    use std::os::unix::fs::{FileExt, PermissionsExt};
    let machine = small_program();
    machine.run("main.mjs");
    let path = &machine.stored(".image")[0];
    fs_err::set_permissions(path, std::fs::Permissions::from_mode(0o600)).unwrap();
    let image = std::fs::File::options().write(true).open(path).unwrap();
    image.write_all_at(&[0xff; 64], image.metadata().unwrap().len() - 600).unwrap();
    machine.run("main.mjs").prints("20").missed("damaged_image");
}

#[test]
fn an_image_that_was_only_copied_is_still_used() {
    let machine = small_program();
    machine.run("main.mjs");
    let path = &machine.stored(".image")[0];
    replace(path, &fs_err::read(path).unwrap());
    machine.run("main.mjs").prints("20").is_warm();
}

#[test]
fn another_programs_image_is_a_miss() {
    let (machine, other) =
        (small_program(), Machine::new(&[("main.mjs", "console.log('other');")]));
    machine.run("main.mjs");
    other.run("main.mjs");
    replace(&machine.stored(".image")[0], &fs_err::read(&other.stored(".image")[0]).unwrap());
    machine.run("main.mjs").prints("20").missed("damaged_image");

    // With its record too, it is a sound image that has none of this program's modules.
    let folder = machine.stored("/record")[0].parent().unwrap().to_owned();
    for file in [".image", "/record"].map(|part| other.stored(part).remove(0)) {
        fs_err::copy(&file, folder.join(file.file_name().unwrap())).unwrap();
    }
    machine.run("main.mjs").prints("20").missed("not_in_image");
    machine.run("main.mjs").prints("20").is_warm();
}

#[test]
fn damaged_and_swapped_payloads_are_compiled_again() {
    let machine = small_program();
    machine.run("main.mjs");
    let payloads = machine.stored("/payloads/");
    let mut random = fastrand::Rng::with_seed(2);
    let whole = fs_err::read(&payloads[0]).unwrap();
    replace(&payloads[1], &whole);
    for path in &payloads[2..] {
        replace(path, &damaged(&fs_err::read(path).unwrap(), &mut random));
    }
    for compiled in [21, 0] {
        fs_err::remove_dir_all(machine.store().join("v1/programs")).unwrap();
        machine.run("main.mjs").prints("20").compiled(compiled);
    }
}

#[test]
fn payloads_that_vanish_under_an_image_are_made_again() {
    let machine = small_program();
    machine.run("main.mjs");
    fs_err::remove_dir_all(machine.store().join("v1/payloads")).unwrap();
    machine.run("main.mjs").prints("20").is_warm();
    machine.write("lib/0.mjs", "export const v0 = 2;");
    machine.run("main.mjs").prints("21").compiled(1);
    machine.run("main.mjs").prints("21");
    machine.run("main.mjs").prints("21").is_warm();
}
