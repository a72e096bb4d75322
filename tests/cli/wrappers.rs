//! The wrappers in real shells. A shell that is not installed is skipped.

use predicates::str::contains;

use crate::sandbox::{Live, Sandbox, build_log, stdout, wait_until};

const MARKER: &str = "headroom show";

struct Shell {
    name: &'static str,
    sandbox: Sandbox,
}

impl Shell {
    fn script(&self, init: &str, body: &str) -> String {
        match self.name {
            "fish" => format!("headroom init fish {init} | source\n{}", body.replace("$?", "$status")),
            name => format!("set -u; eval \"$(headroom init {name} {init})\"\n{body}"),
        }
    }

    fn on_terminal(&self, init: &str, body: &str) -> String {
        self.sandbox.start_in_terminal(self.name, &self.script(init, body)).finish().1
    }

    /// An interactive shell with the wrappers, at which `lines` are typed.
    fn typing(&self, lines: &str) -> Live {
        let (start, init) = match self.name {
            "fish" => ("fish -Ni", "headroom init fish | source"),
            "zsh" => ("zsh -fi", r#"eval "$(headroom init zsh)""#),
            _ => ("bash --norc -i", r#"eval "$(headroom init bash)""#),
        };
        let mut live = self.sandbox.start_in_terminal("sh", &format!("exec {start}"));
        live.send(&format!("{init}\n{lines}\n"));
        live
    }

    fn on_pipes(&self, init: &str, body: &str) -> String {
        stdout(&self.sandbox.command(self.name, &["-c", &self.script(init, body)]).assert())
    }
}

fn shells() -> impl Iterator<Item = Shell> {
    ["bash", "zsh", "fish"].into_iter().filter_map(|name| {
        let sandbox = Sandbox::new();
        if !sandbox.has(name) {
            return None;
        }
        sandbox.write("log", build_log("a"));
        for tool in ["cargo", "mytool"] {
            sandbox.install(tool, r#"printf '<%s>' "$@" > arguments; cat log; exit 7"#);
        }
        Some(Shell { name, sandbox })
    })
}

#[test]
fn a_terminal_gets_builds_shrunk_with_their_status_and_arguments() {
    for shell in shells() {
        let output = shell.on_terminal("", "cargo test 'a b' '' '*'; echo status $?");
        assert!(output.contains(MARKER) && output.contains("status 7"), "{}: {output}", shell.name);
        assert_eq!(shell.sandbox.read("arguments"), "<test><a b><><*>");
    }
}

#[test]
fn other_uses_are_left_alone() {
    for shell in shells() {
        for body in
            ["cargo run", "cargo metadata", "mytool", "HEADROOM_DISABLE=1 cargo test", "cargo test 2> errors"]
        {
            assert_eq!(
                shell.on_terminal("", body).replace('\r', ""),
                build_log("a"),
                "{}: {body}",
                shell.name
            );
        }
        assert_eq!(shell.on_pipes("", "cargo test"), build_log("a"));
    }
}

#[test]
fn pipes_files_and_substitutions_get_the_real_bytes() {
    let body = r#"cargo test | cat > piped; cargo test > file 2>&1; printf '%s\n' "$(cargo test)" > substituted; cargo test"#;
    for shell in shells() {
        for (run, init) in [
            (Shell::on_terminal as fn(_, _, _) -> _, ""),
            (Shell::on_terminal, "--agent"),
            (Shell::on_pipes, "--agent"),
        ] {
            assert_eq!(run(&shell, init, body).matches(MARKER).count(), 1, "{} {init}", shell.name);
            for file in ["piped", "file", "substituted"] {
                assert!(shell.sandbox.read(file) == build_log("a"), "{} {init}: {file}", shell.name);
            }
        }
    }
}

#[test]
fn a_shell_within_an_agents_shell_does_not_take_a_file_for_the_agent() {
    for shell in shells() {
        shell.sandbox.write("inner", shell.script("--agent", "cargo test"));
        shell.on_pipes("--agent", &format!("{} inner > file", shell.name));
        assert!(shell.sandbox.read("file") == build_log("a"), "{}", shell.name);
    }
}

#[test]
fn named_commands_replace_the_usual_ones() {
    for shell in shells() {
        assert!(shell.on_pipes("--agent mytool", "mytool x").contains(MARKER), "{}", shell.name);
        assert_eq!(shell.on_pipes("--agent mytool", "cargo test"), build_log("a"));
    }
    Sandbox::new().headroom(&["init", "bash", "x; touch y"]).assert().code(2).stderr(contains("letters"));
}

#[test]
fn aliases_and_functions_keep_working() {
    for shell in shells() {
        let (setup, own) = match shell.name {
            "fish" => ("alias t='cargo test --offline'", "function mytool; echo mine; end"),
            "zsh" => ("alias cargo='cargo --offline' t='cargo test'", "mytool() { echo mine; }"),
            _ => (
                "shopt -s expand_aliases; alias cargo='cargo --offline' t='cargo test'",
                "mytool() { echo mine; }",
            ),
        };
        let script = format!("{setup}\n{own}\n{}", shell.script("--agent cargo mytool", "eval t; mytool"));
        let output = stdout(&shell.sandbox.command(shell.name, &["-c", &script]).assert().success());
        assert!(output.contains(MARKER) && output.ends_with("mine\n"), "{}: {output}", shell.name);
        assert!(shell.sandbox.read("arguments").contains("<--offline>"));
    }
}

#[test]
fn an_odd_path_stays_text_and_a_removed_binary_breaks_nothing() {
    for shell in shells() {
        let folder = r#"it's $(a) \ "b" @NAME@"#;
        let copy = shell.sandbox.path(folder);
        std::fs::create_dir(&copy).unwrap();
        shell.sandbox.command("cp", &[crate::sandbox::BINARY]).arg(&copy).assert().success();
        shell.sandbox.install("headroom", r#"exec it*/headroom "$@""#);
        let output = shell.on_pipes("--agent", "cargo test; rm it*/headroom; cargo test");
        assert!(output.contains(MARKER) && output.ends_with(&build_log("a")), "{}", shell.name);
    }
}

#[test]
fn a_mistake_in_the_settings_costs_only_a_warning() {
    for shell in shells() {
        let check = |body: &str, cause: &str| {
            let output = shell.on_terminal("", &format!("{body}; echo status $?")).replace('\r', "");
            let (warning, rest) = output.split_once("   Compiling").unwrap();
            assert!(warning.contains("warning") && warning.contains(cause), "{}: {warning}", shell.name);
            assert!(rest.lines().count() > 2000 && rest.ends_with("status 7\n"), "{}", shell.name);
        };
        check("HEADROOM_IDLE=soon cargo test", "HEADROOM_IDLE");
        shell.sandbox.write(".config/headroom/config.toml", "treshold = 1");
        check("cargo test", "config.toml:1");
        shell.sandbox.headroom(&["run", "cargo", "test"]).assert().code(2).stdout("");
    }
}

#[test]
fn bash_env_shrinks_nothing_for_a_script_or_a_nested_shell() {
    for Shell { sandbox, .. } in shells().filter(|shell| shell.name == "bash") {
        sandbox.write("startup", r#"eval "$(headroom init bash --agent)""#);
        sandbox.write("inner", "command -v cargo; cargo test");
        let body = "env -u HEADROOM_SHELL_STREAMS bash inner > file
            env -u HEADROOM_SHELL_STREAMS bash -c 'cargo test' > nested; cargo test\n";
        for arguments in [&["-c", body][..], &[]] {
            let mut agent = sandbox.command("bash", arguments);
            agent
                .env("BASH_ENV", sandbox.path("startup"))
                .write_stdin(body)
                .assert()
                .stdout(contains(MARKER));
            assert!(sandbox.read("file").ends_with(&format!("/bin/cargo\n{}", build_log("a"))));
            assert_eq!(sandbox.read("nested"), build_log("a"));
        }
    }
}

#[test]
fn ctrl_c_stops_a_loop_in_an_interactive_shell() {
    for shell in shells() {
        let Shell { name, sandbox } = &shell;
        sandbox.install("cargo", "echo x >> rounds; echo ready >/dev/tty; exec sleep 100");
        let mut live = shell.typing(match *name {
            "fish" => "for i in 1 2; cargo test; end",
            _ => "for i in 1 2; do cargo test; done",
        });
        live.expect("ready");
        live.send("\x03");
        live.expect("unchanged in");
        live.send("printf 'at %s' prompt\n");
        live.expect("at prompt");
        assert_eq!(sandbox.read("rounds"), "x\n", "{name}");
    }
}

#[test]
fn a_background_child_lives_on_and_is_heard() {
    for shell in shells() {
        let late = "(trap '' HUP; until [ -e go ]; do sleep 0.02; done; echo late news) &";
        shell.sandbox.install("cargo", &format!("cat log; {late}"));
        let mut live = shell.typing("cargo test; touch go");
        live.expect(MARKER);
        live.expect("late news");
        assert!(shell.on_pipes("--agent", "rm go; cargo test; touch go").ends_with("late news\n"));
    }
}

#[test]
fn a_build_in_the_background_does_not_block_the_shell() {
    let body = "cargo test &\ntouch go; wait";
    for shell in shells() {
        shell.sandbox.install("cargo", "until [ -e go ]; do sleep 0.02; done; rm go; cat log");
        shell.typing(body).expect(MARKER);
        assert!(shell.on_terminal("", body).contains(MARKER), "{}", shell.name);
        assert!(shell.on_pipes("--agent", body).contains(MARKER), "{}", shell.name);
    }
}

#[test]
fn a_fish_function_keeps_the_order_of_its_commands() {
    for shell in shells().filter(|shell| shell.name == "fish") {
        shell.sandbox.install("cargo", "until [ -e $1 ]; do sleep 0.02; done; sleep 0.2; echo $1 done");
        let in_order = "touch build; function both; cargo build; echo next; end; both &\nwait";
        assert_eq!(shell.on_pipes("", in_order), "build done\nnext\n");
        let at_once = "function both; cargo test & echo next; touch test; end; both; wait";
        assert_eq!(shell.on_pipes("", at_once), "next\ntest done\n");
    }
}

#[test]
fn killing_the_last_background_process_ends_the_command() {
    for shell in shells().filter(|shell| cfg!(target_os = "linux") || shell.name != "bash") {
        shell
            .sandbox
            .install("cargo", "trap 'touch ended; exit' TERM; touch up; while :; do sleep 0.02; done");
        shell.sandbox.install("await", "until [ -e up ]; do sleep 0.02; done");
        let last = if shell.name == "fish" { "(jobs -lp)" } else { "$!" };
        shell.on_pipes("--agent", &format!("cargo run > file 2>&1 &\nawait; kill {last}"));
        wait_until(shell.name, || shell.sandbox.path("ended").exists());
    }
}

#[test]
fn a_timed_build_is_shrunk_and_gets_its_time() {
    for shell in shells() {
        let time = match shell.name {
            "fish" => "Executed in",
            "zsh" => " total",
            _ => "real\t",
        };
        let output = shell.on_terminal("", "time cargo test 'a b'; echo status $?");
        assert!([MARKER, time, "status 7"].iter().all(|part| output.contains(part)), "{output}");
        assert_eq!(shell.sandbox.read("arguments"), "<test><a b>");

        let output =
            shell.typing("time cargo test > file\ntime command cargo test\ncargo test; exit").finish().1;
        assert_eq!((output.matches(time).count(), output.matches(MARKER).count()), (2, 1), "{}", shell.name);
        assert!(shell.sandbox.read("file") == build_log("a"), "{}", shell.name);
    }
}

#[test]
fn a_name_that_is_looked_up_gives_a_path() {
    for shell in shells() {
        for name in ["python", "python3", "deno", "bun", "cargo"] {
            shell.sandbox.install(name, "");
            let output = shell.on_pipes("", &format!("echo $(command -v {name})"));
            assert!(output.ends_with(&format!("/bin/{name}\n")), "{}: {output}", shell.name);
        }
        let found = "echo $(command -v python3) $(which python3) $(which cargo) > found; exit";
        shell.typing(found).finish();
        assert_eq!(shell.sandbox.read("found").matches("/bin/").count(), 3, "{}", shell.name);
    }
}
