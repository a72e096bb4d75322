//! Credentials in URLs.

use bstr::ByteSlice;
use memchr::memchr_iter;

use super::scan::{Span, is_word, run, run_back};
use super::value::{is_placeholder, is_random};

const MAX_USER_BYTES: usize = 512;
const MAX_PATH_BYTES: usize = 200;
/// A shorter user without a password is a name, not a token.
const MIN_TOKEN_BYTES: usize = 20;

fn is_in_authority(byte: u8) -> bool {
    byte > b' ' && !matches!(byte, b'/' | b'"' | b'`' | b'\\')
}

/// Adds the passwords of the URLs whose `@` comes before `end`.
pub fn find(text: &[u8], end: usize, spans: &mut Vec<Span>) {
    for at in memchr_iter(b'@', &text[..end]) {
        let Some(start) = user_before(text, at) else { continue };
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

/// Where the user starts, if the `@` at `at` ends one and its password.
fn user_before(text: &[u8], at: usize) -> Option<usize> {
    let start = at - run_back(&text[..at], MAX_USER_BYTES, |byte| byte != b'@' && is_in_authority(byte));
    if text[..start].ends_with(b"://") || text[..start].ends_with(br":\/\/") {
        return Some(start);
    }
    // Go's driver for MySQL has no scheme.
    if text[at..].starts_with(b"@tcp(") {
        return Some(start + text[start..at].find_byte(b'=').map_or(0, |sign| sign + 1));
    }
    // People leave a slash in a password unescaped too. What is before it is then no port.
    let is_in_url = |byte| byte == b'/' || (byte != b'@' && is_in_authority(byte));
    let word = &text[at - run_back(&text[..at], MAX_USER_BYTES, is_in_url)..at];
    let user = word.rsplit_once_str("://")?.1;
    let (name, rest) = user.split_once_str("/")?.0.split_once_str(":")?;
    let is_port = rest.iter().all(u8::is_ascii_digit) || is_placeholder(rest);
    (!is_port && name.iter().all(|&byte| is_word(byte)) && is_random(&user[name.len()..]))
        .then_some(at - user.len())
}

/// What makes a signed URL a key, if the name at `first..last` is in a query.
pub fn signature(text: &[u8], first: usize, last: usize) -> Option<Span> {
    let name = first - run_back(&text[..first], MAX_PATH_BYTES, is_word);
    let length = run(&text[last..], |byte| is_word(byte) || b"%+/=~".contains(&byte));
    let is_in_query = text[first] == b'&' || matches!(text[..name], [.., b'&' | b'?']);
    (is_in_query && length >= MIN_TOKEN_BYTES).then_some(last..last + length)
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
