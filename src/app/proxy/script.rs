//! Codex's tool `exec`, whose input is JavaScript that calls the real tools.
//!
//! The command is then a string in the script, and its output often a string in printed JSON. This
//! finds both, so that they get the treatment of a direct call. Nothing is evaluated.

use std::iter;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::app::classify::Class;

pub const TOOL: &str = "exec";
/// The tool by which a script runs a command, and its argument.
pub const SHELL_TOOL: &str = "exec_command";
pub const COMMAND_KEY: &str = "cmd";
/// Every result of [`SHELL_TOOL`] has this key before its output.
const RESULT_KEY: &str = "\"wall_time_seconds\":";

/// The command that decides for all that `script` printed, if it runs any. One whose output must pass
/// whole wins, wherever it is written, since we cannot tell which output is whose.
pub fn command(script: &str) -> Option<String> {
    let (_, first_call) = script.split_once(SHELL_TOOL)?;
    let names_command = |code: &str| code.trim_end_matches([' ', ':']).ends_with(COMMAND_KEY);
    let first_command = || {
        let mut strings = strings(first_call);
        let (_, found) = strings.find(|(code, text)| names_command(code) || text == COMMAND_KEY)?;
        if found == COMMAND_KEY { strings.next().map(|(_, text)| text) } else { Some(found) }
    };
    let mut texts = strings(script).map(|(_, text)| text);
    texts.find(|text| Class::of_command_line(text).passes_whole()).or_else(first_command)
}

/// The text of each string literal, with the code that leads up to it.
fn strings(mut rest: &str) -> impl Iterator<Item = (&str, String)> {
    iter::from_fn(move || {
        let (code, literal) = rest.split_at(next_quote(rest)?);
        let mut characters = literal.chars();
        let (quote, mut text) = (characters.next()?, String::new());
        while let Some(character) = characters.next().filter(|&character| character != quote) {
            match character {
                '\\' => text.extend(characters.next().map(|next| if next == 'n' { '\n' } else { next })),
                // Only a template spans lines, so this quote stood in a regular expression.
                '\n' if quote != '`' => break,
                _ => text.push(character),
            }
        }
        rest = characters.as_str();
        Some((code, text))
    })
}

/// Skips line comments.
fn next_quote(code: &str) -> Option<usize> {
    let mut at = 0;
    loop {
        at += code[at..].find(['"', '\'', '`', '/'])?;
        at += match &code.as_bytes()[at..] {
            [b'/', b'/', ..] => code[at..].find('\n')?,
            [b'/', ..] => 1,
            _ => return Some(at),
        };
    }
}

/// The output of each command whose whole result is in `printed`, as a JSON string and a slice of it.
pub fn outputs(printed: &str) -> Vec<&str> {
    let output = |result| {
        let (_, value) = str::split_once(result, "\"output\":")?;
        let json = <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(value)).ok()?.get();
        json.starts_with('"').then_some(json)
    };
    printed.split(RESULT_KEY).skip(1).filter_map(output).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deciding_command_is_found_in_any_spelling() {
        for (script, expected) in [
            (r#"text(await tools.exec_command({"workdir":"/é","cmd":"make \"a\""}))"#, Some("make \"a\"")),
            ("const r = await tools.exec_command({ cmd: 'cargo test' }); text(r.output)", Some("cargo test")),
            (
                "// Let's see\nawait tools.exec_command({cmd: `headroom show ${id}`})",
                Some("headroom show ${id}"),
            ),
            ("['make', 'cat .env'].map(cmd => tools.exec_command({cmd}))", Some("cat .env")),
            ("text(await tools.mcp__logs__query({cmd: 'all'}))", None),
            ("tools.exec_command({cmd: \"\\", Some("")),
        ] {
            assert_eq!(command(script).as_deref(), expected, "{script}");
        }
    }

    #[test]
    fn outputs_are_found_at_any_depth() {
        let printed = r#"[{"value":{"wall_time_seconds":1,"output":"a \"wall_time_seconds\":"}},{"output":"other"},
            {"wall_time_seconds": 2, "exit_code": 3, "output": "b"}, {"wall_time_seconds":3,"output":"cut"#;
        assert_eq!(outputs(printed), [r#""a \"wall_time_seconds\":""#, r#""b""#]);
    }
}
