//! Numbers and snippets, as a person reads them.

use unicode_segmentation::UnicodeSegmentation;

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl Into<i128>) -> String {
    let number = number.into();
    let mut text = number.to_string();
    let first_digit = usize::from(number < 0);
    for index in (first_digit + 1..=text.len().saturating_sub(3)).rev().step_by(3) {
        text.insert(index, ',');
    }
    text
}

/// `part` of `whole` in percent, rounded toward zero so that savings are never overstated.
pub fn percent(part: f64, whole: u64) -> i64 {
    (part * 100.0 / whole.max(1) as f64) as i64
}

/// As in `~3,803 → ~220 tokens (-94%)`.
pub fn token_change(before: u64, after: u64) -> String {
    let change = percent(after as f64 - before as f64, before);
    format!("~{} → ~{} tokens ({change:+}%)", grouped(before), grouped(after))
}

/// The start of a line, without anything that a terminal would act on.
pub(super) fn preview(line: &[u8], max_graphemes: usize) -> String {
    visible(line).trim().graphemes(true).take(max_graphemes).collect()
}

pub(super) fn visible(line: &[u8]) -> String {
    let line = String::from_utf8_lossy(line);
    let mut characters = line.chars();
    let mut plain = String::new();
    while let Some(character) = characters.next() {
        match character {
            '\x1b' => {
                _ = match characters.next() {
                    Some('[') => characters.find(|last| ('@'..='~').contains(last)),
                    Some(']') => characters.find(|last| matches!(last, '\x07' | '\\')),
                    _ => None,
                }
            }
            '\t' => plain.push(' '),
            character if character.is_control() => {}
            character => plain.push(character),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        let expected = ["0", "999", "1,000", "-100", "-123,456", "1,234,567"];
        assert_eq!([0, 999, 1_000, -100, -123_456, 1_234_567].map(grouped), expected);
    }

    #[test]
    fn a_preview_holds_no_control_codes() {
        assert_eq!(
            preview(b"\x1b]0;title\x07 \x1b[1;32mok\x1b[0m\tdone\x08 e\xcc\x81x", 9),
            "ok done e\u{301}"
        );
    }
}
