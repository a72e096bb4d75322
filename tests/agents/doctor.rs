//! `doctor`: each fault is found, with the way to mend it.

use std::os::unix::fs::symlink;

use predicates::prelude::*;
use predicates::str::{contains, is_match};

use crate::CONFIG;
use crate::sandbox::{BINARY, Sandbox};

fn finds(sandbox: &Sandbox, pattern: &str) {
    sandbox.headroom(&["doctor"]).assert().code(1).stdout(is_match(format!("FAIL +{pattern}")).unwrap());
}

#[test]
fn a_sound_install_passes_a_round_trip_that_is_not_counted() {
    let sandbox = Sandbox::new();
    for arguments in [&["opencode"][..], &["pi", "--project"], &["claude-code"]] {
        sandbox.headroom(&["install"]).args(arguments).assert().success();
    }
    sandbox.headroom(&["doctor"]).assert().success().stdout(contains("a failing build came back").count(3));
    assert_eq!(sandbox.stats(&[])["runs"], 0);
}

#[test]
fn a_bad_config_store_ledger_or_path_is_found() {
    for (path, pattern) in [
        (CONFIG, "config .*config.toml:1"),
        (".cache", "store .*XDG_CACHE_HOME"),
        (".local", "ledger .*XDG_STATE_HOME"),
        ("bin/headroom", "binary .*another program.*first on PATH"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(path, "nonsense");
        finds(&sandbox, pattern);
    }
}

#[test]
fn a_changed_adapter_is_mended_by_an_install() {
    for path in [".config/opencode/plugins/headroom/hook.ts", ".config/opencode/tui.json"] {
        let sandbox = Sandbox::new();
        sandbox.headroom(&["install", "opencode"]).assert().success();
        sandbox.write(path, "{}");
        finds(&sandbox, "opencode .*run `headroom install opencode`");
        sandbox.headroom(&["install", "opencode"]).assert().success();
        sandbox.headroom(&["doctor"]).assert().success().stdout(contains("FAIL").not());
    }
}

#[test]
fn an_adapters_binary_that_is_gone_foreign_or_slow_is_found() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("bin")).unwrap();
    symlink(BINARY, sandbox.path("bin/headroom")).unwrap();
    sandbox.headroom(&["install", "pi"]).assert().success();
    std::fs::remove_file(sandbox.path("bin/headroom")).unwrap();
    finds(&sandbox, "pi .*No such file");
    sandbox.install("headroom", "echo hello");
    finds(&sandbox, "pi .*reply is not headroom's");
    sandbox.install("headroom", "exec sleep 30");
    finds(&sandbox, "pi .*no reply within 2 s");
}

#[test]
fn a_projects_adapter_is_sound_with_crlf_and_found_from_a_subfolder() {
    let sandbox = Sandbox::new();
    sandbox.write("project/src/main.c", "");
    sandbox.headroom(&["install", "claude-code"]).assert().success();
    let mut install = sandbox.headroom(&["install", "pi", "--project"]);
    install.current_dir(sandbox.path("project")).assert().success();
    for name in ["hook.ts", "index.ts", "receipt.json"] {
        let path = format!("project/.pi/extensions/headroom/{name}");
        sandbox.write(&path, sandbox.read(&path).replace('\n', "\r\n"));
    }
    let mut doctor = sandbox.headroom(&["doctor"]);
    doctor
        .current_dir(sandbox.path("project/src"))
        .assert()
        .success()
        .stdout(contains("is current").count(2));
}
