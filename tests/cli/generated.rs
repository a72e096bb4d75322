//! The man pages and completions in the repository are those of the command line as it is.

use std::fs;
use std::path::Path;

use clap::CommandFactory;

use crate::sandbox::{Sandbox, stdout};

fn check(relative: &str, expected: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(relative);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, expected).unwrap();
    }
    let is_current = fs::read_to_string(&path).is_ok_and(|found| found == expected);
    assert!(is_current, "{relative} is stale; run: UPDATE_GENERATED=1 cargo test --test cli generated");
}

#[test]
fn man_pages_are_current() {
    let folder = tempfile::tempdir().unwrap();
    clap_mangen::generate_to(headroom::app::commands::Cli::command(), folder.path()).unwrap();
    for page in fs::read_dir(folder.path()).unwrap().map(Result::unwrap) {
        check(&format!("man/{}", page.file_name().display()), &fs::read_to_string(page.path()).unwrap());
    }
}

#[test]
fn completions_are_current() {
    for (shell, name) in [("bash", "headroom.bash"), ("zsh", "_headroom"), ("fish", "headroom.fish")] {
        let script = stdout(&Sandbox::new().headroom(&["completions", shell]).assert().success());
        check(&format!("completions/{name}"), &script);
    }
}
