//! Credentials that are known by their name: `DB_PASSWORD=…`, `"apiKey": "…"`, `Authorization: …`.

use std::sync::LazyLock;

use aho_corasick::packed::{Config, Searcher};
use bstr::ByteSlice;

use super::name::Kind;
use super::scan::{Span, is_word, run, run_back};
use super::value::{is_expression, is_location, is_name, is_placeholder, is_random};
use super::{option, private_key, url};

/// Parts of the names of credentials, and the other signs that [`find`] knows.
///
/// The search is quickest with no more than 32, and tries every eighth as one group. In this order few
/// other words resemble a group: on CI logs it is six times as fast as with the signs in order of meaning.
const SIGNS: &str = " -w ,PASS,pwd,ookie, -a ,Auth,Signature=,Pass, -u,_PAT,IED BY ,Pwd, -P,Key,&sig=,ECRET,\
    PWD,_PW,REDENTIAL,OKEN,AUTH, -p,oken,earer, --user,ecret,KEY,hooks,pass,auth,redential,key";
const MAX_NAME_BYTES: usize = 100;
const MAX_VALUE_BYTES: usize = 16 * 1024;
/// What a value without quotes may hold after its first odd sign. This keeps the time linear.
const MAX_CHOSEN_BYTES: usize = 256;
const MIN_TOKEN_BYTES: usize = 8;

/// Quicker to build than an automaton. Only a processor without SIMD needs the second choice.
static SEARCHER: LazyLock<Searcher> = LazyLock::new(|| {
    let build = |config: &Config| config.builder().extend(SIGNS.split(',')).build();
    build(&Config::new())
        .or_else(|| build(Config::new().only_rabin_karp(true)))
        .expect("a few short words fit")
});

/// Adds the values of the names that start before `end`.
pub fn find(text: &[u8], end: usize, spans: &mut Vec<Span>) {
    let mut done = 0;
    while let Some(sign) = text.get(done..end).and_then(|rest| SEARCHER.find(rest)) {
        let (first, last) = (done + sign.start(), done + sign.end());
        done = last;
        let value = match &text[first..] {
            [b' ', ..] => {
                // It may be the start of `-password`.
                done = first + 1;
                option::password(text, done)
            }
            [b'h', ..] => url::webhook_key(text, last),
            [b'&' | b'S', ..] => url::signature(text, first, last),
            [b'I', ..] => sql_password(text, last),
            _ if is_everyday(text, first) => continue,
            _ => {
                done += run(&text[last..], is_word);
                let name = first - run_back(&text[..first], MAX_NAME_BYTES, is_word)..done;
                Assignment::of(text, name).and_then(|assignment| assignment.credential())
            }
        };
        if let Some(value) = value {
            done = value.end;
            spans.push(value);
        } else if &text[first..last] == b"KEY" {
            done = done.max(private_key::find(text, last, spans).unwrap_or(0));
        }
    }
}

/// `passed`, `PASS: name` and `_PATH` fill some logs, and are told at a glance.
fn is_everyday(text: &[u8], at: usize) -> bool {
    match &text[at..] {
        [_, _, b's', b's', b'e', b'd', ..] | [_, _, b'S', b'S', b'E', b'D', ..] => true,
        [b'_', b'P', b'A', b'T', b'H', ..] => true,
        [b'P', b'A', b'S', b'S', b':' | b' ', ..] => !text[..at].last().is_some_and(|&byte| is_word(byte)),
        _ => false,
    }
}

/// The string at `at`, after `IDENTIFIED BY`.
fn sql_password(text: &[u8], at: usize) -> Option<Span> {
    let rest = text[at..].strip_prefix(b"'")?;
    let length = quoted_length(&rest[..rest.len().min(MAX_CHOSEN_BYTES)], b"'");
    (!is_placeholder(&rest[..length])).then_some(at + 1..at + 1 + length)
}

/// How a name is joined to its value.
#[derive(Clone, Copy, PartialEq)]
enum Joint {
    /// `=` with no spaces, as in a shell or a URL; an option's space; an XML tag.
    Tight,
    Colon,
    /// As in most programs.
    Spaced,
    /// Only a space, as in prose, `.netrc` and `Bearer …`.
    Blank,
}

struct Assignment<'a> {
    text: &'a [u8],
    name: &'a [u8],
    kind: Kind,
    joint: Joint,
    is_quoted: bool,
    starts_line: bool,
    value: Span,
}

impl<'a> Assignment<'a> {
    fn of(text: &'a [u8], name: Span) -> Option<Self> {
        let (before, name, rest) = (&text[..name.start], &text[name.clone()], &text[name.end..]);
        let rest = &rest[run(rest, |byte| b"\\\"']".contains(&byte))..];
        let rest = after_value_field(rest).unwrap_or(rest);
        let (joint, rest) = match (rest, skip_blanks(rest)) {
            (_, [b'=', b'=', ..] | [b':', b':', ..]) => return None,
            (_, [b'=', b'>', rest @ ..] | [b':', b'=', rest @ ..]) => (Joint::Spaced, skip_blanks(rest)),
            ([b'=', rest @ ..], _) => (Joint::Tight, rest),
            ([b'>', rest @ ..], _) if before.ends_with(b"<") => (Joint::Tight, rest),
            (_, [b'=', rest @ ..]) => (Joint::Spaced, skip_blanks(rest)),
            // A list of arguments, a Dockerfile, `npm config set` and SQL.
            ([b',', rest @ ..], _) if name.starts_with(b"--") && skip_blanks(rest).starts_with(b"\"") => {
                (Joint::Blank, skip_blanks(rest))
            }
            ([b' ', ..], rest) if before.ends_with(b"ENV ") || before.ends_with(b"/:") => {
                (Joint::Tight, rest)
            }
            ([b' ', b'\'', ..], rest) if name == b"PASSWORD" => (Joint::Tight, rest),
            ([b' ', b'i', b's', b':', b' ', rest @ ..], _) => (Joint::Blank, rest),
            // As in `libsecret:amd64`.
            ([b':', rest @ ..], _)
                if rest.first().is_some_and(|&byte| is_word(byte))
                    && !name.ends_with(b"word")
                    && !name.ends_with(b"WORD")
                    && name != b"pass" =>
            {
                (Joint::Blank, rest)
            }
            (_, [b':', rest @ ..]) => (Joint::Colon, skip_blanks(rest)),
            ([b' ' | b'\t', ..], rest) => (Joint::Blank, rest),
            _ => return None,
        };
        let kind = Kind::of(name.get(name.len().saturating_sub(MAX_NAME_BYTES)..)?)?;
        let quote = [&br#"\""#[..], b"\"", b"'"].into_iter().find(|quote| rest.starts_with(quote));
        let rest = &rest[quote.map_or(0, <[u8]>::len)..];
        let start = text.len() - rest.len();
        let rest = &rest[..rest.len().min(MAX_VALUE_BYTES)];
        let length = match quote {
            Some(quote) => quoted_length(rest, quote),
            None if kind == Kind::Authorization && joint != Joint::Blank => {
                let words = run(rest, |byte| is_word(byte) || b".+/~ ".contains(&byte));
                words + run(&rest[words..], |byte| byte == b'=')
            }
            None if kind == Kind::Cookie && joint == Joint::Colon && is_cookie(rest) => {
                run(rest, |byte| byte >= b' ' && !b"\"'\\".contains(&byte))
            }
            None => bare_length(rest, before.last().copied()),
        };
        Some(Self {
            text,
            name,
            kind,
            joint,
            is_quoted: quote.is_some(),
            starts_line: before.last().is_none_or(|&byte| byte == b'\n'),
            value: start..start + length,
        })
    }

    fn credential(&self) -> Option<Span> {
        let value = &self.text[self.value.clone()];
        if is_placeholder(value) || (!self.is_quoted && is_expression(value)) {
            return None;
        }
        let is_long = value.len() >= MIN_TOKEN_BYTES;
        let is_made = is_long && !value.contains(&b' ') && is_random(value);
        let is_key = is_made && value.len() >= 2 * MIN_TOKEN_BYTES;
        let is_credential = match (self.kind, self.joint) {
            (Kind::Authorization | Kind::Cookie, Joint::Blank) => false,
            (Kind::Authorization, _) => return self.after_scheme(value),
            (Kind::Cookie, joint) => joint == Joint::Colon && is_cookie(value),
            _ if is_location(value) => false,
            // A type before its variable, or a macro before its meaning.
            (_, Joint::Blank) if self.name[1..].iter().any(u8::is_ascii_uppercase) => false,
            (Kind::Password, Joint::Blank) => {
                is_made || (self.name.starts_with(b"-") && self.is_literal(value))
            }
            (_, Joint::Blank) => {
                is_key && value.iter().all(|&byte| is_word(byte) || b".+/=~".contains(&byte))
            }
            (Kind::Password, _) => is_made || self.is_chosen(value),
            // The name of a test, or of a compiler's pass.
            (Kind::Token, Joint::Colon) if self.name.eq_ignore_ascii_case(b"pass") && !self.is_quoted => {
                is_made && has_digit(value) && value.iter().all(u8::is_ascii_alphanumeric)
            }
            (Kind::Token, _) => {
                is_made || (is_long && (self.is_variable() || has_digit(value)) && self.is_chosen(value))
            }
            (Kind::Doubtful, _) => is_key,
        };
        is_credential.then(|| self.value.clone())
    }

    /// Whether the name is spelled as those of the environment are.
    fn is_variable(&self) -> bool {
        self.joint != Joint::Spaced && !self.name.iter().any(u8::is_ascii_lowercase)
    }

    /// Whether a value that is not random stands where a setting's value does, and not in code or prose.
    fn is_chosen(&self, value: &[u8]) -> bool {
        let rest = &self.text[self.value.end..];
        let is_argument = matches!(rest, [b',' | b')' | b'}', ..]);
        let ends_line = matches!(skip_blanks(rest), [] | [..b' ' | b'#', ..] | [b'\\', b'n', ..]);
        match self.joint {
            _ if self.is_variable() && !is_argument => {
                self.is_quoted || self.joint == Joint::Tight || ends_line
            }
            _ if self.is_quoted => !self.is_echo(value) && !value.ends_with(b" ") && !value.ends_with(b":"),
            Joint::Tight => {
                self.is_literal(value) || !(is_argument || self.is_echo(value) || value.contains(&b'.'))
            }
            Joint::Colon if ends_line => {
                self.is_literal(value) || (value[0].is_ascii_lowercase() && !self.is_echo(value))
            }
            Joint::Colon => self.is_literal(value) && (is_argument || has_digit(value)),
            Joint::Spaced | Joint::Blank => {
                ends_line && self.is_literal(value) && (self.starts_line || has_digit(value))
            }
        }
    }

    /// A label or a variable repeats the name: `"password": "Password"`, `password=db_password`.
    fn is_echo(&self, value: &[u8]) -> bool {
        let is_word = value.iter().all(u8::is_ascii_lowercase);
        let is_part = self.name.to_ascii_lowercase().contains_str(value);
        let is_constant = value.contains(&b'_') && !value.iter().any(u8::is_ascii_lowercase);
        is_part || is_constant || (!is_word && !has_digit(value) && Kind::of(value).is_some())
    }

    /// Whether a value without quotes is unlike a variable or a type.
    fn is_literal(&self, value: &[u8]) -> bool {
        let name = value.trim_start_with(|sign| "&*".contains(sign));
        let is_plain_word = name.len() >= MIN_TOKEN_BYTES && name.iter().all(u8::is_ascii_lowercase);
        let is_numbered = name.len() > 4 && has_digit(name) && name.find_byteset(b".:>").is_none();
        if is_name(name) { is_numbered || (is_plain_word && !self.is_echo(name)) } else { name.len() > 3 }
    }

    fn after_scheme(&self, value: &[u8]) -> Option<Span> {
        let scheme = value
            .split_once_str(" ")
            .filter(|(scheme, _)| scheme.iter().all(|&byte| is_word(byte)) && !is_random(scheme));
        let rest = scheme.map_or(value, |(_, rest)| skip_blanks(rest));
        let word = &rest[..run(rest, |byte| is_word(byte) || b".+/=~:".contains(&byte))];
        let is_known = scheme.is_some_and(|(scheme, _)| {
            matches!(&scheme.to_ascii_lowercase()[..], b"basic" | b"bearer" | b"token")
        });
        let is_credential =
            word.len() >= MIN_TOKEN_BYTES && (is_known || is_random(word)) && !is_placeholder(word);
        let start = self.value.end - rest.len();
        is_credential.then_some(start..start + word.len())
    }
}

fn is_cookie(value: &[u8]) -> bool {
    let name = run(value, |byte| is_word(byte) || byte == b'.');
    value.get(name) == Some(&b'=') && value.len() > name + MIN_TOKEN_BYTES
}

/// What follows `value` where that is a field of its own, as in a Kubernetes `env` or a NuGet config.
fn after_value_field(rest: &[u8]) -> Option<&[u8]> {
    let rest = &rest[run(rest, |byte| byte.is_ascii_whitespace() || matches!(byte, b',' | b'"'))..];
    let rest = rest.strip_prefix(b"value")?;
    let rest = rest.strip_prefix(b"\"").unwrap_or(rest);
    matches!(rest.first()?, b':' | b'=').then_some(rest)
}

/// Up to the closing quote. Without one on its line, the quote was the end of a string and opened none.
fn quoted_length(text: &[u8], quote: &[u8]) -> usize {
    let mut length = 0;
    while let Some(&byte) = text.get(length).filter(|&&byte| byte >= b' ') {
        if text[length..].starts_with(quote) {
            // In `"password: " + name + "!"`, what lies between the quotes is code.
            return if matches!(text, [b' ' | b',' | b')' | b'+', ..]) { 0 } else { length };
        }
        length += 1 + usize::from(byte == b'\\' && text.get(length + 1).is_some_and(|&next| next >= b' '));
    }
    0
}

/// Up to white space, or to what parts the fields of the list that the name stands in.
fn bare_length(text: &[u8], before_name: Option<u8>) -> usize {
    let ends: &[u8] = match before_name {
        Some(b'?' | b'&') => b"&\"'",
        Some(b';') => b";\"'",
        Some(b'<') => b"<",
        Some(b'"') => b"\",}",
        Some(b'\'') => b"'",
        Some(b'(' | b',') => b",)",
        _ => b"",
    };
    let token = run(text, |byte| is_word(byte) || b".+/%~".contains(&byte));
    let text = &text[..text.len().min(token + MAX_CHOSEN_BYTES)];
    let word = &text[..run(text, |byte| byte > b' ' && !ends.contains(&byte))];
    let word = word.split_str(br"\n").next().unwrap_or_default();
    let starts_field = |rest: &[u8]| {
        let name = run(rest, |byte| is_word(byte) || byte == b'.');
        name > 2 && rest.get(name) == Some(&b'=')
    };
    let next_field = (1..word.len()).find(|&at| b",;".contains(&word[at]) && starts_field(&word[at + 1..]));
    let word = &word[..next_field.unwrap_or(word.len())];
    word.len() - run_back(word, word.len(), |byte| b",;:)\"'`\\".contains(&byte))
}

fn skip_blanks(text: &[u8]) -> &[u8] {
    &text[run(text, |byte| matches!(byte, b' ' | b'\t'))..]
}

fn has_digit(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_digit)
}
