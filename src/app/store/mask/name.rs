//! What a name such as `DB_PASSWORD` or `apiKey` promises of its value.

use bstr::ByteSlice;

/// Words after the one that says what a name is for, as in `SECRET_KEY_BASE`. Digits do not count.
const SUFFIXES: &str = "base value string _b hex data prod production staging dev test old new";
/// The words that make a key or a token a credential, rather than an index or a word of a program.
const SECRET: &str = "api secret private access account signing encryption master auth license app client \
    shared subscription refresh session";
/// The same for `pass`, which is also what tests and compilers do.
const ACCOUNTS: &str = "db pg sql smtp mail ftp ldap redis proxy ssh sudo admin root user store key require";
const PUBLIC: &str = "public publickey pub cache gpg primary partition idempotency next page";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Any text that a person might choose.
    Password,
    /// Text that a machine made. Lexers and language models have tokens too.
    Token,
    /// A credential only if it looks like one.
    Doubtful,
    /// A scheme such as `Basic`, then a credential.
    Authorization,
    Cookie,
}

impl Kind {
    pub fn of(name: &[u8]) -> Option<Self> {
        let lower = name.to_ascii_lowercase();
        let mut name = trim(&lower);
        while let Some(rest) = strip_any(name, SUFFIXES) {
            name = rest;
        }
        match strip_any(name, "key token") {
            Some(purpose) if strip_any(purpose, SECRET).is_some() => Some(Self::Password),
            Some(purpose) if strip_any(purpose, PUBLIC).is_some() => None,
            Some(_) if name.ends_with(b"token") => Some(Self::Token),
            Some(_) => name.ends_with(b"_key").then_some(Self::Doubtful),
            None if name == b"pass" => Some(Self::Token),
            None if strip_any(name, "pass").is_some_and(|of| strip_any(of, ACCOUNTS).is_some()) => {
                Some(Self::Password)
            }
            None => [
                ("password passwd passphrase _pass pwd _pw secret", Self::Password),
                ("auth credential credentials bearer _pat", Self::Doubtful),
                ("authorization", Self::Authorization),
                ("cookie", Self::Cookie),
            ]
            .into_iter()
            .find_map(|(words, kind)| strip_any(name, words).and(Some(kind))),
        }
    }
}

/// `name` without the one of `words` that it ends in.
fn strip_any<'a>(name: &'a [u8], words: &str) -> Option<&'a [u8]> {
    words.split_ascii_whitespace().find_map(|word| name.strip_suffix(word.as_bytes())).map(trim)
}

fn trim(name: &[u8]) -> &[u8] {
    name.trim_end_with(|sign| !sign.is_ascii_alphabetic())
}
