//! Cuts text into the terms that are compared: identifiers and their parts, without case or endings.

/// A longer run of letters is data, not a name.
const MAX_NAME_BYTES: usize = 80;

/// Where a term stood.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A name of several parts, such as `parseHeader` or `parse_header`. Both are the same term.
    Compound,
    Word,
    /// One part of a compound.
    Part,
}

pub(super) struct Term<'t> {
    pub hash: u64,
    pub text: &'t [u8],
    pub role: Role,
}

fn hash(start: u64, text: &[u8]) -> u64 {
    text.iter().fold(start, |hash, byte| {
        (hash.rotate_left(5) ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}

/// `word` without the ending that tells `parse` from `parses`, `parsed` and `parsing`.
fn stem(word: &[u8]) -> &[u8] {
    let without = |ending: &str| {
        let (stem, rest) = word.split_at(word.len().checked_sub(ending.len()).filter(|&length| length >= 3)?);
        (rest.eq_ignore_ascii_case(ending.as_bytes())).then_some(stem)
    };
    let is_plain = without("ss").or(without("us")).is_some();
    ["ing", "es", "ed", "s", "e"].into_iter().find_map(without).filter(|_| !is_plain).unwrap_or(word)
}

/// The parts of `piece`, which has no underscore: `HTTPServer` is `HTTP` and `Server`.
fn humps(mut piece: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let starts_part = |&at: &usize| {
            piece[at].is_ascii_uppercase()
                && (piece[at - 1].is_ascii_lowercase()
                    || piece.get(at + 1).is_some_and(u8::is_ascii_lowercase))
        };
        let part;
        (part, piece) = piece.split_at((1..piece.len()).find(starts_part).unwrap_or(piece.len()));
        (!part.is_empty()).then_some(part)
    })
}

/// The pairs of letters that some terms start with, to pass quickly over names that hold none of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Openings([u32; 32]);

impl Openings {
    pub(super) fn add(&mut self, term: &Term) {
        let mut letters = term.text.iter().filter(|&&byte| byte != b'_').map(|byte| byte % 32);
        if let Some(first) = letters.next() {
            self.0[usize::from(first)] |=
                letters.next().map_or(u32::MAX, |second| 1 << second | 1 << (b'_' % 32));
        }
    }

    pub(super) fn occur_in(&self, name: &[u8]) -> bool {
        name.windows(2).fold(0, |found, pair| found | self.0[usize::from(pair[0] % 32)] >> (pair[1] % 32)) & 1
            == 1
    }
}

/// Calls `each` with the terms of the names in `text` that are wanted.
pub(super) fn for_each(text: &[u8], is_wanted: impl Fn(&[u8]) -> bool, mut each: impl FnMut(Term)) {
    let names = text.split(|&byte| !(byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80));
    for name in names.filter(|name| (2..=MAX_NAME_BYTES).contains(&name.len()) && is_wanted(name)) {
        let parts = || name.split(|&byte| byte == b'_').flat_map(humps);
        let role = if parts().nth(1).is_some() { Role::Part } else { Role::Word };
        let mut whole = 0;
        for part in parts() {
            whole = hash(whole, stem(part));
            each(Term { hash: hash(0, stem(part)), text: part, role });
        }
        if role == Role::Part {
            each(Term { hash: whole, text: name, role: Role::Compound });
        }
    }
}

/// Whether `word` occurs in any request, whatever it is about.
pub(super) fn is_filler(word: &[u8]) -> bool {
    const FILLERS: &str = "about after all also an and any are as at be been but by can could did do does for \
        from had has have he her his how if in into is it its just let me my no not now of on only or our out \
        please see she should so some than that the their them then there these they this to up us was we \
        were what when where which while who why will with would you your";
    word.len() < 2 || FILLERS.split(' ').any(|filler| filler.as_bytes().eq_ignore_ascii_case(word))
}
