//! Tokens that name their issuer in a prefix. The forms follow the rules of gitleaks.
//!
//! Each has a long word at or near its start, and few words are long, so those are all that is tried.

use fearless_simd::{Level, Simd, dispatch};

use self::Body::{Alphanumeric, Base64, Capitals, Dotted, Words};
use super::scan::{Span, is_word, run, run_back};
use crate::engine::blocks::Block;

/// The bytes that the start of a token's body consists of.
#[derive(Clone, Copy)]
enum Body {
    Capitals,
    Alphanumeric,
    /// With `-` and `_`.
    Words,
    /// With `+` and `/` too.
    Base64,
    /// Words joined by at least one dot.
    Dotted,
}

/// Prefixes, what follows them, and its least length.
const FORMS: &[(&str, Body, usize)] = &[
    ("AKIA ASIA ABIA ACCA", Capitals, 16),          // AWS
    ("ABSK bedrock-api-key-", Base64, 100),         // Amazon Bedrock
    ("AGE-SECRET-KEY-1", Capitals, 50),             // age
    ("AIza", Words, 35),                            // Google
    ("GOCSPX- ya29.", Words, 24),                   // Google OAuth
    ("AKCp cmVmd", Alphanumeric, 59),               // Artifactory
    ("ATATT3", Base64, 100),                        // Atlassian
    ("LTAI", Alphanumeric, 20),                     // Alibaba
    ("ghp_ gho_ ghu_ ghs_ ghr_", Alphanumeric, 20), // GitHub
    ("github_pat_", Alphanumeric, 20),              // GitHub
    ("glpat- gldt- glrt- glptt- glcbt- gloas- glsoat- glft-", Words, 20), // GitLab
    ("glagent- glimt- glffct- GR1348941", Words, 20), // GitLab
    ("glc_ glsa_", Alphanumeric, 32),               // Grafana
    ("sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1-", Words, 20), // Anthropic, OpenAI
    ("sk- pplx- gsk_ xai- hf_ api_org_", Alphanumeric, 30), // Other model APIs
    ("sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ whsec_", Alphanumeric, 16), // Stripe
    ("xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-1-", Words, 15), // Slack
    ("npm_ rubygems_ CLOJARS_ oy2", Alphanumeric, 36), // Registries
    ("pypi-AgE dckr_pat_", Words, 24),              // Registries
    ("dop_v1_ doo_v1_ dor_v1_ dapi pul- pnu_ rdme_", Alphanumeric, 32), // Clouds
    ("HRKU- tk-us- fo1_ pscale_tkn_ pscale_pw_ pscale_oauth_", Words, 32), // Clouds
    ("shpat_ shpca_ shppa_ shpss_ shippo_live_", Alphanumeric, 32), // Shops
    ("sq0atp- sq0csp-", Words, 22),                 // Square
    ("sntrys_ sntryu_ ops_eyJ", Base64, 60),        // Sentry, 1Password
    ("lin_api_ ntn_ sgp_ squ_ sqp_ sqa_ xkeysib-", Alphanumeric, 40), // Tools
    ("PMAK- NRAK- NRII-", Alphanumeric, 24),        // Postman, New Relic
    ("hvs. hvb. pt. atlasv1. sha256~", Words, 40),  // Vault, Doppler, OpenShift
    ("SG.", Dotted, 60),                            // SendGrid
    ("eyJ", Dotted, 30),                            // JSON Web Tokens
];

const MIN_WORD_BYTES: u32 = 20;
/// Of a prefix that ends in a dot or a tilde, and so is a word of its own.
const MAX_LEAD_BYTES: usize = 8;
const SIEVE_SLOTS: usize = 4096;

/// By the hash of its first three bytes, the forms that a word may have: a bit for each.
static SIEVE: [u32; SIEVE_SLOTS] = {
    let (mut sieve, mut form) = ([0; SIEVE_SLOTS], 0);
    while form < FORMS.len() {
        let (prefixes, mut at) = (FORMS[form].0.as_bytes(), 0);
        while at < prefixes.len() {
            if at == 0 || prefixes[at - 1] == b' ' {
                sieve[slot([prefixes[at], prefixes[at + 1], prefixes[at + 2]])] |= 1 << form;
            }
            at += 1;
        }
        form += 1;
    }
    sieve
};

const fn slot([first, second, third]: [u8; 3]) -> usize {
    (u32::from_le_bytes([first, second, third, 0]).wrapping_mul(0x9e37_79b1) >> 20) as usize
}

/// Adds the bodies of the tokens that start before `end`. A prefix stays, as it tells what was there.
pub fn find(text: &[u8], end: usize, spans: &mut Vec<Span>) {
    let mut done = 0;
    let words = dispatch!(Level::new(), simd => long_words(simd, &text[..text.len().min(end + MIN_WORD_BYTES as usize)]));
    for word in words {
        let start = match text[..word] {
            [.., b'.' | b'~'] => word - 1 - run_back(&text[..word - 1], MAX_LEAD_BYTES, is_word),
            // After an escape such as `\n` or `%3D`.
            [.., b'\\'] => word + 1,
            [.., b'%'] => word + 2,
            _ => word,
        };
        if word >= done
            && let Some(span) = body_at(text, word).or_else(|| body_at(text, start))
        {
            done = span.end;
            spans.push(span);
        }
    }
}

#[inline]
fn body_at(text: &[u8], start: usize) -> Option<Span> {
    let candidates = SIEVE[slot(*text[start..].first_chunk()?)];
    if candidates == 0 {
        return None;
    }
    let mut forms = FORMS.iter().enumerate().filter(|(form, _)| candidates >> form & 1 == 1);
    forms.find_map(|(_, &(prefixes, body, min_bytes))| {
        let rest = prefixes
            .split_ascii_whitespace()
            .find_map(|prefix| text[start..].strip_prefix(prefix.as_bytes()))?;
        let start = text.len() - rest.len();
        body.length(rest, min_bytes).map(|length| start..start + length)
    })
}

impl Body {
    fn length(self, text: &[u8], min_bytes: usize) -> Option<usize> {
        let belongs = |byte: u8| match self {
            Capitals => byte.is_ascii_uppercase() || byte.is_ascii_digit(),
            Alphanumeric => byte.is_ascii_alphanumeric(),
            Words => is_word(byte),
            Base64 => is_word(byte) || matches!(byte, b'+' | b'/' | b'='),
            Dotted => is_word(byte) || byte == b'.',
        };
        let has_its_dot = || {
            text.get(run(text, is_word)..)
                .is_some_and(|rest| matches!(rest, [b'.', next, ..] if is_word(*next)))
        };
        if run(text.get(..min_bytes)?, belongs) < min_bytes || (matches!(self, Dotted) && !has_its_dot()) {
            return None;
        }
        let length = run(text, |byte| belongs(byte) || is_word(byte));
        // A longer run of capitals is base64 or a sequence of amino acids.
        let is_whole = !matches!(self, Capitals) || min_bytes > 16 || run(text, belongs) == min_bytes;
        is_whole.then(|| length - run_back(&text[..length], length, |byte| byte == b'.'))
    }
}

/// The start of each word of at least [`MIN_WORD_BYTES`].
#[inline(always)]
fn long_words<S: Simd>(simd: S, text: &[u8]) -> Vec<usize> {
    let (mut starts, mut before) = (Vec::new(), 0);
    for (index, block) in text.chunks(64).enumerate() {
        let here = word_bits(Block::of(simd, block));
        let words = u128::from(here) << 64 | u128::from(before);
        // Marks the bytes that end 2, 4, 8, 16 and then 20 bytes of a word, and keeps the first of each.
        let long = [1, 2, 4, 8, MIN_WORD_BYTES - 16].iter().fold(words, |long, by| long & long << by);
        let mut firsts = ((long & !(long << 1)) >> 64) as u64;
        while firsts != 0 {
            starts.push(index * 64 + (firsts.trailing_zeros() + 1) as usize - MIN_WORD_BYTES as usize);
            firsts &= firsts - 1;
        }
        before = here;
    }
    starts
}

/// [`is_word`] for a block of bytes at once.
#[inline(always)]
fn word_bits<S: Simd>(block: Block<S>) -> u64 {
    block.fold_case().between(b'a', b'z') | block.between(b'0', b'9') | block.equal(b'_') | block.equal(b'-')
}
