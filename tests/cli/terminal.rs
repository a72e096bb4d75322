use crate::sandbox::{ERROR, Sandbox, build_log};

fn on_terminal(script: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("log", build_log("a"));
    sandbox.start_in_terminal("sh", script).finish().1
}

#[test]
fn a_terminal_as_stdin_gets_help() {
    assert!(on_terminal("headroom").contains("Usage:"));
}

#[test]
fn markers_are_dimmed_only_on_a_terminal_that_wants_it() {
    assert!(on_terminal("headroom log").contains("\x1b[2m[headroom"));
    for script in ["NO_COLOR=1 headroom log", "TERM=dumb headroom log", "headroom log | cat"] {
        assert!(!on_terminal(script).contains("\x1b[2m"), "{script}");
    }
}

#[test]
fn kept_lines_keep_their_colours_only_on_a_terminal_that_wants_them() {
    let sandbox = Sandbox::new();
    let red = format!("\x1b[31m{ERROR}\x1b[0m");
    sandbox
        .write("log", build_log("a").replace("Compiling", "\x1b[32mCompiling\x1b[0m").replace(ERROR, &red));
    let colour = regex::Regex::new("\x1b[^m]*m").unwrap();
    let output = |script: &str| sandbox.start_in_terminal("sh", script).finish().1;
    for script in [
        "cat log | headroom -q",
        "headroom run -q cat log",
        "headroom -q --strip-progress --dedupe log",
        "headroom -q --follow log",
    ] {
        let coloured = output(script);
        assert!(coloured.contains(&format!("\x1b[0;31m{ERROR}\x1b[0m\r\n")), "{script}: {coloured:?}");
        let plain = output(&format!("{script} | cat"));
        assert_eq!(colour.replace_all(&coloured, ""), plain, "{script}");
        assert_eq!(output(&format!("export NO_COLOR=1; {script}")), plain, "{script}");
    }
}

#[test]
fn a_diff_that_is_shrunk_keeps_its_colours() {
    let sandbox = Sandbox::new();
    let hunk = |n| {
        format!(
            "@@ -{n}0,1 +{n}0,1 @@\n\x1b[31m-    old({n});\x1b[m\n\x1b[32m+\x1b[m\x1b[32m    new({n});\x1b[m\n"
        )
    };
    let hunks: String = (1..900).map(hunk).collect();
    sandbox.write("diff", format!("diff --git a/a.rs b/a.rs\n--- a/a.rs\n+++ b/a.rs\n{hunks}"));
    let output = sandbox.start_in_terminal("sh", "headroom diff").finish().1;
    assert!(output.contains("headroom show") && output.contains("\x1b[0;31m-    old("), "{output:?}");
    assert_eq!(output.matches("\x1b[0;32m+    new(").count(), output.matches("new(").count());
}

#[test]
fn a_terminal_is_told_the_time_and_that_nothing_changed() {
    let output = on_terminal("printf text | headroom");
    assert!(
        output.starts_with("text\r\nheadroom: ~")
            && output.contains("unchanged in ")
            && output.ends_with(" ms\r\n"),
        "{output}"
    );
}

#[test]
fn long_work_shows_a_status_line_that_is_erased_before_output() {
    let sandbox = Sandbox::new();
    sandbox.write("log", build_log("a"));
    let mut live = sandbox.start_in_terminal("sh", "{ cat log; read answer; } | headroom --idle 0");
    live.expect("headroom: 2,001 lines, ");
    live.expect(&format!(" s | {ERROR}"));
    live.send("\n");
    let (_, output) = live.finish();
    let after_status = output.rsplit_once("\x1b[J").unwrap().1;
    assert!(after_status.contains(ERROR) && !after_status.contains(" s | "), "{output:?}");
}

#[test]
fn the_status_line_never_touches_the_row_of_a_prompt() {
    let sandbox = Sandbox::new();
    sandbox.install("ask", "echo hi; printf 'Username: ' >/dev/tty; read name </dev/tty");
    for script in ["headroom run --idle 0 ask", "ask | headroom --idle 0"] {
        let mut live = sandbox.start_in_terminal("sh", script);
        live.expect(" s | hi");
        live.send("me\n");
        let output = live.finish().1;
        // Each drawing saves the cursor and steps down before it writes, and then restores the cursor.
        let mut drawings = output.split("\x1b7\x1b[B");
        let mut at_cursor = drawings.next().unwrap().to_owned();
        at_cursor.extend(drawings.map(|drawing| drawing.split_once("\x1b8").unwrap().1));
        assert!(at_cursor.contains("Username: ") && !at_cursor.contains(" s | "), "{output:?}");
        assert!(!at_cursor.replace("\r\n", "").contains('\r'), "{output:?}");
    }
}
