//! `install` and `uninstall`.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use predicates::str::contains;

use crate::sandbox::{BINARY, Sandbox};

const TUI: &str = ".config/opencode/tui.json";
const GEMINI: &str = ".gemini/settings.json";
const ENTRY: &str = "\"./plugins/headroom/opencode-tui.tsx\"";

/// Every folder and file, with its text.
pub fn tree(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        found.extend(tree(&path));
        found.insert(path.clone(), fs::read_to_string(path).unwrap_or_default());
    }
    found
}

#[test]
fn an_install_is_idempotent_and_an_uninstall_leaves_no_trace() {
    for (arguments, entry) in [
        (&["opencode"][..], ".config/opencode/plugins/headroom.ts"),
        (&["opencode", "--project"], ".opencode/plugins/headroom.ts"),
        (&["pi"], ".pi/agent/extensions/headroom/index.ts"),
        (&["pi", "--project"], ".pi/extensions/headroom/index.ts"),
        (&["claude-code"], ".claude/skills/headroom/.claude-plugin/plugin.json"),
        (&["copilot"], ".copilot/hooks/headroom.json"),
        (&["copilot", "--project"], ".github/hooks/headroom.json"),
        (&["gemini"], ".gemini/settings.json"),
        (&["gemini", "--project"], ".gemini/settings.json"),
        (&["kilo"], ".config/kilo/plugins/headroom.ts"),
        (&["kilo", "--project"], ".kilo/plugins/headroom.ts"),
    ] {
        let sandbox = Sandbox::new();
        let run = |words: &[&str]| sandbox.headroom(words).args(arguments).assert().success();
        fs::create_dir(sandbox.path(".claude")).unwrap();
        let before = tree(&sandbox.path(""));
        run(&["install", "--dry-run"]).stdout(contains("would write")).stdout(contains(entry));
        assert_eq!(tree(&sandbox.path("")), before);

        run(&["install"]).stderr("");
        let installed = tree(&sandbox.path(""));
        assert!(installed.contains_key(&sandbox.path(entry)));
        let names_binary = installed.values().any(|text| text.contains(BINARY));
        assert_eq!(names_binary, !arguments.contains(&"--project"));
        run(&["install"]).stdout(contains("Already installed"));
        run(&["uninstall", "--dry-run"]).stdout(contains("would remove"));
        assert_eq!(tree(&sandbox.path("")), installed);

        run(&["uninstall"]);
        assert_eq!(tree(&sandbox.path("")), before);
        run(&["uninstall"]).stdout(contains("Not installed"));
    }
}

#[test]
fn settings_keep_their_comments_and_are_restored_byte_for_byte() {
    for settings in [
        "",
        "{}",
        "{ }",
        "{ \"theme\": \"é\" }",
        "{\"plugin\": [ \"a\", ], }",
        "// mine\n{\"plugin\":[]}",
        "\u{feff}{\r\n\t// mine\r\n\t\"theme\": \"nord\", /* mine */\r\n}\r\n",
        "{\n  \"plugin\": [\n    [\"other\", {\"a\": 1.50}] // mine\n  ]\n}\n",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(TUI, settings);
        sandbox.headroom(&["install", "opencode"]).assert().success();
        let edited = sandbox.read(TUI);
        assert!(edited.contains(ENTRY), "{edited}");
        assert_eq!(edited.matches("mine").count(), settings.matches("mine").count());
        sandbox.headroom(&["uninstall", "opencode"]).assert().success();
        assert_eq!(fs::read_to_string(sandbox.path(TUI)).unwrap(), settings);
    }
}

#[test]
fn what_the_user_added_since_outlives_an_uninstall() {
    let sandbox = Sandbox::new();
    sandbox.headroom(&["install", "opencode"]).assert().success();
    sandbox.write(TUI, format!("{{ \"plugin\": [\"other\", {ENTRY}] }} // mine"));
    sandbox.write(".config/opencode/plugins/mine.ts", "mine");
    sandbox.headroom(&["uninstall", "opencode"]).assert().success();
    assert_eq!(sandbox.read(TUI), "{ \"plugin\": [\"other\"] } // mine");
    assert_eq!(tree(&sandbox.path(".config/opencode/plugins")).into_values().collect::<Vec<_>>(), ["mine"]);
}

#[test]
fn a_file_that_is_broken_or_not_ours_stops_the_install_before_any_change() {
    for (path, contents) in [
        (TUI, &b"{ \"theme\": "[..]),
        (TUI, b"{ theme: 'nord' }"),
        (TUI, b"[]"),
        (TUI, b"{ \"plugin\": \"other\" }"),
        (TUI, b"\xff\xfe{\0}\0"),
        (".config/opencode/plugins/headroom.ts", b"// another plugin of that name"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(path, contents);
        let before = tree(&sandbox.path(""));
        sandbox.headroom(&["install", "opencode"]).assert().code(1).stderr(contains(path));
        sandbox.headroom(&["uninstall", "opencode"]).assert().success();
        assert_eq!(tree(&sandbox.path("")), before);
    }
}

#[test]
fn linked_settings_stay_linked_and_keep_their_permissions() {
    let sandbox = Sandbox::new();
    let (real, link) = (sandbox.path("dotfiles/tui"), sandbox.path(".config/opencode/tui.jsonc"));
    sandbox.write("dotfiles/tui", "{}");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    fs::create_dir_all(link.parent().unwrap()).unwrap();
    symlink(&real, &link).unwrap();
    sandbox.headroom(&["install", "opencode"]).assert().success();
    assert!(link.is_symlink() && sandbox.read("dotfiles/tui").contains(ENTRY) && !sandbox.path(TUI).exists());
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_moved_config_folder_is_followed_and_an_odd_path_stays_text() {
    let sandbox = Sandbox::new();
    let odd = sandbox.path("a \"b\" \\ ${c}");
    fs::create_dir(&odd).unwrap();
    symlink(BINARY, odd.join("headroom")).unwrap();
    let mut install = sandbox.headroom(&["install", "pi"]);
    install.env("PATH", odd).env("PI_CODING_AGENT_DIR", "~/moved").assert().success();
    assert!(sandbox.read("moved/extensions/headroom/hook.ts").contains(r#"/a \"b\" \\ ${c}/headroom";"#));
}

#[test]
fn a_receipt_holds_nothing_of_the_settings() {
    let (sandbox, settings) = (Sandbox::new(), "{\"key\": \"SECRET\"} // SECRET\n");
    let receipt = ".opencode/plugins/headroom/receipt.json";
    let run = |command| sandbox.headroom(&[command, "opencode", "--project"]).assert().success();
    sandbox.write(".opencode/tui.json", settings);
    run("install");
    let current = sandbox.read(receipt);
    assert!(current.contains("tui.json") && !current.contains("SECRET"), "{current}");
    run("uninstall");
    assert_eq!(sandbox.read(".opencode/tui.json"), settings);
}

#[test]
fn an_uninstall_restores_both_settings_files() {
    let (sandbox, commented) = (Sandbox::new(), ".config/opencode/tui.jsonc");
    for (path, settings) in [(TUI, "{\"a\": 1}"), (commented, "{} // mine")] {
        sandbox.write(path, settings);
        sandbox.headroom(&["install", "opencode"]).assert().success();
        assert!(sandbox.read(path).contains(ENTRY));
    }
    sandbox.headroom(&["uninstall", "opencode"]).assert().success();
    assert_eq!([sandbox.read(TUI), sandbox.read(commented)], ["{\"a\": 1}", "{} // mine"]);
}

#[test]
fn after_an_edit_an_empty_list_stays_only_if_it_was_there() {
    for settings in ["{\n  \"theme\": \"nord\"\n}\n", "{\n  \"theme\": \"nord\",\n  \"plugin\": []\n}\n"] {
        let sandbox = Sandbox::new();
        sandbox.write(TUI, settings);
        sandbox.headroom(&["install", "opencode"]).assert().success();
        sandbox.write(TUI, sandbox.read(TUI).replace("nord", "dusk"));
        sandbox.headroom(&["uninstall", "opencode"]).assert().success();
        assert_eq!(sandbox.read(TUI), settings.replace("nord", "dusk"));
    }
}

#[test]
fn an_adapter_without_its_receipt_is_still_ours() {
    for (host, folder) in [
        ("opencode", ".config/opencode/plugins/headroom"),
        ("pi", ".pi/agent/extensions/headroom"),
        ("claude-code", ".claude/skills/headroom"),
    ] {
        let sandbox = Sandbox::new();
        let install_and_lose_receipt = || {
            sandbox.headroom(&["install", host]).assert().success();
            fs::remove_file(sandbox.path(folder).join("receipt.json")).unwrap();
        };
        install_and_lose_receipt();
        sandbox.headroom(&["doctor"]).assert().code(1).stdout(contains("incomplete"));
        install_and_lose_receipt();
        sandbox.headroom(&["uninstall", host]).assert().success().stdout(contains("Uninstalled"));
        assert!(!sandbox.path(folder).exists() && !sandbox.read(TUI).contains("plugin"));
    }
}

#[test]
fn a_dangling_link_stops_the_install() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path(".config/opencode")).unwrap();
    symlink(sandbox.path("dotfiles/tui"), sandbox.path(TUI)).unwrap();
    let before = tree(&sandbox.path(""));
    sandbox.headroom(&["install", "opencode"]).assert().code(1).stderr(contains("link to a missing file"));
    assert!(sandbox.path(TUI).is_symlink() && tree(&sandbox.path("")) == before);
}

#[test]
fn geminis_settings_are_restored_whatever_hooks_they_have_and_after_a_move() {
    for settings in [
        "{\n  // mine\n  \"theme\": \"nord\"\n}\n",
        "{\n  \"theme\": \"nord\",\n  \"hooks\": {}\n}\n",
        r#"{"theme": "nord", "hooks": {"AfterTool": [{"hooks": [{"type": "command", "command": "lint"}]}]}}"#,
    ] {
        for theme in ["nord", "dusk"] {
            let sandbox = Sandbox::new();
            sandbox.write(GEMINI, settings);
            sandbox.headroom(&["install", "gemini"]).assert().success();
            sandbox.write(GEMINI, sandbox.read(GEMINI).replace("nord", theme));
            fs::create_dir(sandbox.path("bin")).unwrap();
            symlink(BINARY, sandbox.path("bin/headroom")).unwrap();
            sandbox.headroom(&["install", "gemini"]).assert().success();
            let edited = sandbox.read(GEMINI);
            assert!(edited.matches("hook gemini").count() == 1 && !edited.contains(BINARY), "{edited}");
            sandbox.headroom(&["doctor"]).assert().success().stdout(contains("is current"));
            sandbox.headroom(&["uninstall", "gemini"]).assert().success();
            let without_spaces = |text: &str| text.replace([' ', '\n'], "");
            assert_eq!(
                without_spaces(&sandbox.read(GEMINI)),
                without_spaces(&settings.replace("nord", theme))
            );
            assert!(theme == "dusk" || sandbox.read(GEMINI) == settings);
        }
    }
}

#[test]
fn a_hooks_command_takes_an_odd_path_and_never_blocks_a_result() {
    let sandbox = Sandbox::new();
    let odd = sandbox.path("it's $HOME `a`");
    fs::create_dir(&odd).unwrap();
    symlink(BINARY, odd.join("headroom")).unwrap();
    sandbox.headroom(&["install", "copilot"]).env("PATH", &odd).assert().success();
    let hooks: serde_json::Value =
        serde_json::from_str(&sandbox.read(".copilot/hooks/headroom.json")).unwrap();
    let command = hooks["hooks"]["postToolUse"][0]["bash"].as_str().unwrap();
    assert!(!command.contains("$HOME"), "{command}");
    sandbox.command("sh", &["-c", command]).assert().code(1).stderr(contains("not an event of copilot"));
    fs::remove_file(odd.join("headroom")).unwrap();
    sandbox.command("sh", &["-c", command]).assert().code(1);
}

#[test]
fn without_a_host_those_that_are_found_are_listed_and_at_a_terminal_offered() {
    let sandbox = Sandbox::new();
    let install = || {
        sandbox.headroom(&["install"]).env("PATH", sandbox.path("bin")).write_stdin("y\n").assert().success()
    };
    install().stdout(contains("Found none"));
    sandbox.install("claude", "");
    sandbox.write(GEMINI, "{}");
    let before = tree(&sandbox.path(""));
    install().stdout("claude-code  not set up: headroom install claude-code\ngemini       not set up: headroom install gemini\n");
    assert_eq!(tree(&sandbox.path("")), before);

    let mut terminal = sandbox.start_in_terminal("sh", &format!("PATH=$HOME/bin '{BINARY}' install"));
    for (question, answer) in [("Set up claude-code?", "\n"), ("Set up gemini?", "y\n")] {
        terminal.expect(question);
        terminal.send(answer);
    }
    assert!(terminal.finish().0.success());
    install().stdout(contains("claude-code  not set up")).stdout(contains("gemini       set up"));
}
