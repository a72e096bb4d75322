//! The body of a private key in PEM or PGP armour.
//!
//! Its lines may have a prefix, such as a time, or be joined by `\n` in a string. So only base64 is
//! masked, and a program that merely mentions the armour stays as it is.

use bstr::ByteSlice;

use super::scan::{Span, run, run_back};

/// Shorter than a full line of any armour, and longer than the words around it.
const MIN_LINE_BYTES: usize = 32;
/// Headers, an empty line, or the output of another process.
const MAX_OTHER_LINES: usize = 6;
const MAX_GAP_BYTES: usize = 1024;

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

/// If the word `KEY` that ends at `at` opens a private key, adds its body and says where that ends.
pub fn find(text: &[u8], at: usize, spans: &mut Vec<Span>) -> Option<usize> {
    let title = &text[at - run_back(&text[..at], 60, |byte| byte != b'-')..at];
    let opens = title.trim_ascii_start().starts_with(b"BEGIN") && title.ends_with(b"PRIVATE KEY");
    opens.then(|| body(text, at, spans))
}

fn body(text: &[u8], mut start: usize, spans: &mut Vec<Span>) -> usize {
    let (mut done, mut other_lines) = (start, 0);
    let mut follows_full_line = false;
    // What would be the short last line of the body, if the line ended here.
    let mut last_word = None;
    while start < text.len() && other_lines <= MAX_OTHER_LINES && start - done < MAX_GAP_BYTES {
        let rest = &text[start..];
        let length = run(rest, is_base64);
        let is_escaped_newline = rest.starts_with(br"\n");
        if rest.starts_with(b"-END") || rest.starts_with(b"-BEGIN") || rest.starts_with(b"- END") {
            spans.extend(last_word.filter(|word: &Span| follows_full_line && text[word.end - 1] == b'='));
            return start;
        } else if rest[0] == b'\n' || is_escaped_newline {
            let is_last_line = follows_full_line && other_lines == 1;
            spans.extend(last_word.take().filter(|word| is_last_line && word.len() % 4 < 2));
            other_lines += 1;
            start += usize::from(is_escaped_newline);
        } else if length >= MIN_LINE_BYTES && rest[..length].find_byteset(b"0123456789+ABCDEFG").is_some() {
            spans.push(start..start + length);
            (done, other_lines, follows_full_line, last_word) = (start + length, 0, true, None);
        } else if length > 1 {
            last_word = Some(start..start + length);
        }
        start += length.max(1);
    }
    done
}
