//! Whether a cell reports trouble, judged by its value and the name of its column.

use crate::engine::signal::wording::{self, Answer, Role};
use crate::engine::signal::{Kind, classify};

/// Only the start of a long message is judged.
const MESSAGE_BYTES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trouble {
    None,
    Warning,
    Error,
}

/// The letters of a short `text` in lower case, so that `exit_code` and `ExitCode` are one name.
fn folded<'b>(text: &[u8], buffer: &'b mut [u8; 24]) -> &'b [u8] {
    let mut length = 0;
    for byte in text.iter().filter(|byte| text.len() <= 24 && byte.is_ascii_alphanumeric()) {
        buffer[length] = byte.to_ascii_lowercase();
        length += 1;
    }
    &buffer[..length]
}

pub(in crate::engine::content) fn role_of(name: &[u8]) -> Role {
    wording::role(folded(name, &mut [0; 24]))
}

/// Whether `value` opens with an error word in capitals, which reports trouble in any column.
#[inline]
fn shouts(value: &[u8]) -> bool {
    const MIN_LETTERS: usize = 4;
    let (word, rest) = value.split_at(value.iter().take_while(|byte| byte.is_ascii_uppercase()).count());
    word.len() >= MIN_LETTERS
        && matches!(rest, [] | [b' ' | b':', ..])
        && wording::answer(folded(word, &mut [0; 24])) == Some(Answer::Error)
}

/// As `judge`, but quick enough for every cell of a column of ids or free text.
#[inline]
pub(super) fn judge_briefly(role: Role, value: &[u8]) -> Trouble {
    if matches!(role, Role::Plain | Role::Name) && !shouts(value) {
        Trouble::None
    } else {
        judge(role, value)
    }
}

pub(super) fn judge(role: Role, value: &[u8]) -> Trouble {
    if shouts(value) {
        return Trouble::Error;
    }
    let mut buffer = [0; 24];
    let word = folded(value, &mut buffer);
    match (role, wording::answer(word), word) {
        (Role::Fault, Some(Answer::No), _) => Trouble::None,
        (Role::Fault, ..) if !word.is_empty() || value.len() > 24 => Trouble::Error,
        (Role::Success, Some(Answer::No), b"false" | b"no")
        | (Role::Level, _, [b'5' | b'6', b'0'])
        | (Role::Status, _, [b'5', b'0'..=b'9', b'0'..=b'9'])
        | (_, Some(Answer::Error), _) => Trouble::Error,
        (Role::Level, _, b"40")
        | (Role::Status, _, [b'4', b'0'..=b'9', b'0'..=b'9'])
        | (_, Some(Answer::Warning), _) => Trouble::Warning,
        (Role::Message, ..) => match classify(&value[..value.len().min(MESSAGE_BYTES)]).kind {
            kind if kind.is_error() => Trouble::Error,
            Kind::Warning => Trouble::Warning,
            _ => Trouble::None,
        },
        _ => Trouble::None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_judged_by_its_column() {
        for (name, value, trouble) in [
            ("level", "50", Trouble::Error),
            ("count", "50", Trouble::None),
            ("statusCode", "503", Trouble::Error),
            ("status", "404", Trouble::Warning),
            ("error", "null", Trouble::None),
            ("error", "", Trouble::None),
            ("error", "no route to the payment gateway", Trouble::Error),
            ("ok", "false", Trouble::Error),
            ("phase", "Failed", Trouble::Error),
            ("description", "error: types for everyone", Trouble::None),
            ("description", "ERROR disk is full", Trouble::Error),
            ("name", "ERROR_LIMIT", Trouble::None),
            ("msg", "error: disk is full", Trouble::Error),
        ] {
            assert_eq!(judge(role_of(name.as_bytes()), value.as_bytes()), trouble, "{name} {value}");
        }
    }
}
