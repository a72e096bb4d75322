//! Reads the JavaScript by which a model calls tools, as in Codex's `exec`. Nothing is evaluated.

use std::iter;

/// Each string literal, with the key whose value it is or else an empty one.
pub fn fields(script: &str) -> Vec<(String, String)> {
    let mut previous = String::new();
    let field = |(code, text): (&str, String)| {
        let before_colon = code.trim_end().strip_suffix(':').map(str::trim_end);
        let key = match before_colon {
            Some("") => &previous,
            code => {
                code.and_then(|code| code.rsplit(|letter: char| !is_in_name(letter)).next()).unwrap_or("")
            }
        };
        let key = key.to_owned();
        previous.clone_from(&text);
        (key, text)
    };
    strings(script).map(field).collect()
}

/// The number that is first given as the value of `key`.
pub fn number<'s>(script: &'s str, key: &str) -> Option<&'s str> {
    let value = script.split_once(key)?.1.trim_start_matches(['"', '\'', ':', ' ']);
    value.split(|letter: char| !letter.is_ascii_digit()).next().filter(|digits| !digits.is_empty())
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_found_in_any_spelling() {
        for (script, key, value) in [
            (r#"text(await tools.exec_command({"workdir":"/é","cmd":"make \"a\""}))"#, "cmd", "make \"a\""),
            (
                "const r = await tools.bash({ command: 'cargo test' }); text(r.output)",
                "command",
                "cargo test",
            ),
            ("// Let's see\nawait tools.exec_command({cmd: `show ${id}`})", "cmd", "show ${id}"),
            ("['make', 'cat .env'].map(cmd => tools.exec_command({cmd}))", "", "cat .env"),
            ("tools.exec_command({cmd: \"\\", "cmd", ""),
        ] {
            assert_eq!(fields(script).pop(), Some((key.into(), value.into())), "{script}");
        }
    }
}
