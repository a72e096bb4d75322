//! Tells a credential from the other things that stand in its place: code, prose and placeholders.

use bstr::ByteSlice;

use super::scan::{is_word, run};

/// What a program, a schema or a tool says of a credential instead of its value.
const STAND_INS: &str = "true false null nil none undefined yes no on off ok str string text bytes bool \
    boolean int number any unknown object required optional empty unset missing invalid hidden masked \
    redacted secure filtered sensitive read write inherit include omit same-origin";

/// Whether `value` is nothing, a reference to a value, or a mask already.
pub fn is_placeholder(value: &[u8]) -> bool {
    match value {
        [] | [b'$' | b'#' | b'%', b'{' | b'(', ..] | [b'{', b'{', ..] | [b'%', _] => true,
        [b'<', .., b'>'] | [b'[', .., b']'] | [b'{', .., b'}'] | [b'%', .., b'%'] => true,
        [b'$', name @ ..] => {
            let is_numbered_word =
                name.iter().any(u8::is_ascii_lowercase) && name.iter().any(u8::is_ascii_digit);
            (is_name(name) && !is_numbered_word) || name.iter().all(u8::is_ascii_digit)
        }
        _ => {
            !value.iter().any(|&byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
                || STAND_INS.split_ascii_whitespace().any(|word| value.eq_ignore_ascii_case(word.as_bytes()))
        }
    }
}

/// Whether `value` is a path, a URL or a version, as in `PWD=/home` or `"auth-token": "^5.0.1"`.
pub fn is_location(value: &[u8]) -> bool {
    let is_path = matches!(value, [b'/', b'A'..=b'Z' | b'a'..=b'z' | b'.' | b'_', ..] | [b'.' | b'~', b'/', ..] | [b'.', b'.', b'/', ..] | [_, b':', b'\\', ..]);
    let version = value.trim_start_with(|sign| "^~>=<v".contains(sign));
    let numbers = &version[..run(version, |byte| byte.is_ascii_digit() || byte == b'.')];
    let is_version = numbers.split_str(".").filter(|number| !number.is_empty()).count() == 3;
    // Base64 can start with a slash.
    (is_path && !(value.len() >= 12 && changes(value) * 3 > value.len()))
        || is_version
        || value.contains_str("://")
}

/// Whether `value` reads as a variable or a field: `self.db_password`, `config->sha256Key`.
pub fn is_name(value: &[u8]) -> bool {
    value.first().is_some_and(|first| !first.is_ascii_digit())
        && value.iter().all(|&byte| is_word(byte) || b".:>?".contains(&byte))
        && !is_random(value)
}

/// Whether `value` starts as a call, an index or a type with parameters.
pub fn is_expression(value: &[u8]) -> bool {
    let value = value.trim_start_with(|sign| "&*!@$".contains(sign));
    let name = run(value, |byte| is_word(byte) || b".:>?!".contains(&byte));
    let opens = matches!(value[name..], [b'(' | b'[' | b'<' | b'{', ..]);
    // No index is as long as the year in `Summer(2024)`.
    let has_number = opens && run(&value[name + 1..], |byte| byte.is_ascii_digit()) > 2;
    opens && !has_number && !is_random(&value[..name])
}

/// Whether `value` mixes letters, capitals and digits more than words and names do.
pub fn is_random(value: &[u8]) -> bool {
    let has_digit = value.iter().any(u8::is_ascii_digit);
    let (changes, is_hex) = (changes(value), value.len() >= 32 && value.iter().all(u8::is_ascii_hexdigit));
    if has_digit {
        is_hex || (changes >= 3 && changes * 8 >= value.len())
    } else {
        changes >= 5 && changes * 5 >= value.len()
    }
}

/// How often a digit meets a letter, or a capital follows a small letter.
fn changes(value: &[u8]) -> usize {
    let differs = |pair: &&[u8]| {
        (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
            || (pair.iter().any(u8::is_ascii_digit) && pair.iter().any(u8::is_ascii_alphabetic))
    };
    value.windows(2).filter(differs).count()
}
