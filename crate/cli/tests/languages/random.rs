//! Random C programs do the same under gcc as in the interpreter, in every form.
//!
//! `C_PROGRAMS=5000 cargo test --release --test languages random` tries more.

use std::process::Command;
use std::{env, fs};

use phiscope_ir::Language;

use crate::{generator, outcome_in_every_form, read_clean};

#[test]
fn they_do_what_gcc_makes_them_do() {
    let binary = format!("{}/random{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let path = format!("{binary}.c");
    for seed in 0..env::var("C_PROGRAMS").map_or(25, |count| count.parse().unwrap()) {
        let source = generator::program(seed);
        fs::write(&path, &source).unwrap();
        let flags = ["-w", "-fsigned-char", "-ffp-contract=off", &path, "-o", &binary];
        assert!(Command::new("gcc").args(flags).status().unwrap().success(), "{path}");
        let run = Command::new(&binary).output().unwrap();
        let wanted = format!(
            "{}returns {}\n",
            String::from_utf8(run.stdout).unwrap(),
            run.status.code().unwrap()
        );
        assert_eq!(
            outcome_in_every_form(&read_clean(&source, Language::C)),
            Some(wanted),
            "seed {seed}, in {path}"
        );
    }
    [path, binary].iter().try_for_each(fs::remove_file).unwrap();
}
