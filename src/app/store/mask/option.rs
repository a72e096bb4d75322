//! Passwords after a one-letter option, which only the program's name tells from a port or a path.

use bstr::ByteSlice;

use super::scan::{Span, is_word, run, run_back};
use super::value::is_placeholder;

const MAX_COMMAND_BYTES: usize = 512;
const MAX_PASSWORD_BYTES: usize = 256;

/// Where an option has its password.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// After a space, the next word is something else.
    Joined,
    Next,
    AfterUser,
}

/// An option, and the words of the commands in which it gives a password.
const OPTIONS: [(&str, Place, &str); 7] = [
    ("-p", Place::Joined, "mysql mysqldump mysqladmin mysqlimport mariadb mariadb-dump mariadb-admin 7z"),
    ("-p", Place::Next, "sshpass login mongo mongosh mongodump mongorestore mongoimport mongoexport"),
    ("-P", Place::Next, "sqlcmd bcp unzip mosquitto_pub mosquitto_sub"),
    ("-a", Place::Next, "redis-cli valkey-cli"),
    ("-w", Place::Next, "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami"),
    ("-u", Place::AfterUser, "curl"),
    ("--user", Place::AfterUser, "curl"),
];
/// Compilers' options, which are too common to read their lines for.
const OTHER_OPTIONS: [&str; 3] = ["-pthread", "-pipe", "-pedantic"];

/// The password of the option that starts at `at`, after a space.
pub fn password(text: &[u8], at: usize) -> Option<Span> {
    if OTHER_OPTIONS.iter().any(|other| text[at..].starts_with(other.as_bytes())) {
        return None;
    }
    let length = run_back(&text[..at], MAX_COMMAND_BYTES, |byte| !matches!(byte, b'\n' | b'|' | b'&' | b';'));
    let words = text[at - length..at].rsplit(|&byte| !is_word(byte));
    let options = OPTIONS.iter().filter(|(option, ..)| text[at..].starts_with(option.as_bytes()));
    // In `sshpass -p … ssh -p 22`, the nearer program has the option.
    let &(option, place, _) = (words.take_while(|word| !matches!(*word, b"ssh" | b"mkdir")))
        .filter(|word| word.first().is_some_and(u8::is_ascii_alphanumeric))
        .find_map(|word| {
            options
                .clone()
                .find(|(.., programs)| programs.split_ascii_whitespace().any(|name| name.as_bytes() == word))
        })?;
    let end = at + option.len();
    let gap = match text.get(end)? {
        b' ' if place == Place::Joined => return None,
        b' ' | b'=' => 1,
        _ => 0,
    };
    let mut value = argument(text, end + gap);
    if place == Place::AfterUser {
        value.start += text[value.clone()].find_byte(b':')? + 1;
    }
    let password = &text[value.clone()];
    (!is_placeholder(password) && !password.starts_with(b"-")).then_some(value)
}

/// The shell's word at `start`, without its quotes.
fn argument(text: &[u8], start: usize) -> Span {
    let rest = &text[start..text.len().min(start + MAX_PASSWORD_BYTES)];
    let opening = run(rest, |byte| b"\\\"'".contains(&byte));
    let belongs = |byte: u8| match rest[..opening].last() {
        Some(&quote) => byte >= b' ' && byte != quote && byte != b'\\',
        None => byte > b' ' && !b"\"'`\\".contains(&byte),
    };
    start + opening..start + opening + run(&rest[opening..], belongs)
}
