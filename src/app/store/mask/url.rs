//! Credentials in URLs, and in the command that fetches one.

use bstr::ByteSlice;
use memchr::memchr_iter;

use super::value::{is_placeholder, is_random};
use super::{Span, is_word, run, run_back};

const MAX_USER_BYTES: usize = 512;
const MAX_COMMAND_BYTES: usize = 512;
const MAX_PATH_BYTES: usize = 200;
/// A shorter user without a password is a name, not a token.
const MIN_TOKEN_BYTES: usize = 20;

fn is_in_authority(byte: u8) -> bool {
    byte > b' ' && !matches!(byte, b'/' | b'"' | b'`' | b'\\')
}

/// Adds the passwords of the URLs whose `@` comes before `end`.
pub fn find(text: &[u8], end: usize, spans: &mut Vec<Span>) {
    for at in memchr_iter(b'@', &text[..end]) {
        let start = at - run_back(&text[..at], MAX_USER_BYTES, |byte| byte != b'@' && is_in_authority(byte));
        if !text[..start].ends_with(b"://") && !text[..start].ends_with(br":\/\/") {
            continue;
        }
        // People leave an `@` in a password unescaped.
        let host = &text[at..at + run(&text[at..], |byte| is_in_authority(byte) && !b",;?'".contains(&byte))];
        let end = at + memchr::memrchr(b'@', host).unwrap_or(0);
        let user = &text[start..end];
        match memchr::memchr(b':', user) {
            Some(colon) if !is_placeholder(&user[colon + 1..]) => spans.push(start + colon + 1..end),
            _ => {}
        }
        let name = &user[..run(user, |byte| byte != b':')];
        if name.len() >= MIN_TOKEN_BYTES && is_random(name) && !is_placeholder(name) {
            spans.push(start..start + name.len());
        }
    }
}

/// The password of `-u user:password`, in the command whose arguments start at `at`.
pub fn curl_password(text: &[u8], at: usize) -> Option<Span> {
    let line = text[at..text.len().min(at + MAX_COMMAND_BYTES)].lines().next()?;
    let option = [" -u ", " --user "].into_iter().find_map(|name| Some(line.find(name)? + name.len()))?;
    let user = at + option + run(&line[option..], |byte| b"\"'".contains(&byte));
    let end = user + run(&text[user..], |byte| byte > b' ' && !b"\"'\\".contains(&byte));
    let start = user + text[user..end].find_byte(b':')? + 1;
    (!is_placeholder(&text[start..end])).then_some(start..end)
}

/// The part of a chat's webhook that lets anyone post, if the `hooks` that ends at `at` is in one.
pub fn webhook_key(text: &[u8], at: usize) -> Option<Span> {
    if !text[at..].starts_with(b".slack.com/") && !text[..at].ends_with(b"discord.com/api/webhooks") {
        return None;
    }
    let text = &text[..text.len().min(at + MAX_PATH_BYTES)];
    let end = at + run(&text[at..], |byte| is_word(byte) || b"./".contains(&byte));
    let start = end - run_back(&text[..end], end - at, |byte| byte != b'/');
    (end - start >= MIN_TOKEN_BYTES).then_some(start..end)
}
