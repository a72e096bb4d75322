//! Watches the numbers in a flood of like lines, for a rare value or one far from the rest.
//!
//! It holds `SLOTS` families of `MAX_FIELDS` numbers. A busier family displaces a quieter one.

use super::layout::leading_digits;
use super::words::{mix, mix_span};
use crate::engine::text::lanes::{self, BLOCK_BYTES};

const SLOTS: usize = 256;
const MAX_FIELDS: usize = 10;
const MAX_LINE_BYTES: usize = 4 * BLOCK_BYTES;
/// Nothing is odd among fewer lines.
const MIN_LINES: u32 = 6;
/// A value is rare in under one of this many lines.
const RARE_SHARE: u32 = 8;
/// A number is far from the rest by half their spread, but at least and at most this many steps of size.
const FAR_STEPS: (usize, usize) = (3, 9);
const NARROW_STEPS: usize = 8;
const POSITIVE: usize = 32;
/// Four for each doubling, with negative numbers and zero below all.
const SIZES: usize = 256;

/// What has stood at one place in the lines of a family.
#[derive(Clone, Copy)]
struct Field {
    lines: u32,
    /// The hashes of the usual values, with their counts.
    usual: [(u32, u32); 4],
    /// How many numbers there have been of each size.
    sizes: [u8; SIZES],
}

#[derive(Clone, Default)]
struct Slot {
    family: u32,
    lead: u32,
    fields: Vec<Field>,
}

#[derive(Default)]
pub(crate) struct Values(Vec<Slot>);

#[derive(Clone, Copy)]
struct Number {
    hash: u32,
    /// `None` for an id.
    size: Option<usize>,
}

impl Values {
    /// Counts the numbers of `line`, and says whether one was odd until now.
    pub(super) fn add(&mut self, line: &[u8], family: u32, is_alarm: bool) -> bool {
        self.0.resize(SLOTS, Slot::default());
        let slot = &mut self.0[family as usize % SLOTS];
        if slot.family != family {
            slot.lead = slot.lead.saturating_sub(1);
            if slot.lead > 0 {
                return false;
            }
            slot.family = family;
            slot.fields.clear();
        }
        slot.lead = slot.lead.saturating_add(2);
        let mut is_odd = false;
        for_each_number(line, |place, number| {
            if place == slot.fields.len() {
                slot.fields.push(Field { lines: 0, usual: [(0, 0); 4], sizes: [0; SIZES] });
            }
            let field = &mut slot.fields[place];
            is_odd |= field.count(number) == 0 && field.is_odd(number, is_alarm);
            field.add(number);
        });
        is_odd
    }

    /// A hash of what is odd in `line`, by all that has been counted.
    pub(crate) fn oddity(&self, line: &[u8], family: u32, is_alarm: bool) -> Option<u64> {
        let slot = self.0.get(family as usize % SLOTS).filter(|slot| slot.family == family)?;
        let mut oddity = None;
        for_each_number(line, |place, number| {
            if slot.fields.get(place).is_some_and(|field| field.is_odd(number, is_alarm)) {
                oddity =
                    Some(mix(oddity.unwrap_or(family.into()), u64::from(number.hash) << 8 | place as u64));
            }
        });
        oddity
    }
}

impl Field {
    #[inline]
    fn count(&self, number: Number) -> u32 {
        self.usual.iter().map(|&(hash, count)| if hash == number.hash { count } else { 0 }).sum()
    }

    #[inline]
    fn add(&mut self, number: Number) {
        self.lines = self.lines.saturating_add(1);
        let rarest =
            |usual: [(u32, u32); 4]| (0..usual.len()).rev().min_by_key(|&place| usual[place].1).unwrap_or(0);
        let matches = self
            .usual
            .iter()
            .rev()
            .fold(0_u8, |matches, usual| matches << 1 | u8::from(usual.0 == number.hash));
        match self.usual.get_mut(matches.trailing_zeros() as usize) {
            Some((_, count)) => *count = count.saturating_add(1),
            None => self.usual[rarest(self.usual)] = (number.hash, 1),
        }
        if let Some(size) = number.size {
            self.sizes[size] = self.sizes[size].saturating_add(1);
        }
    }

    /// In an alarm, any value but the most usual is worth seeing, as long as there are only a few.
    #[inline]
    fn is_odd(&self, number: Number, is_alarm: bool) -> bool {
        let counts = self.usual.map(|(_, count)| u64::from(count));
        let (lines, count) = (u64::from(self.lines), u64::from(self.count(number)));
        let is_steady = counts.iter().filter(|&&count| count > 1).sum::<u64>() * 8 >= lines * 7;
        let is_lesser = is_alarm && counts.iter().any(|&other| other > count);
        self.lines >= MIN_LINES
            && (is_steady && (count * u64::from(RARE_SHARE) <= lines || is_lesser)
                || number.size.is_some_and(|size| self.sizes[size] <= 2 && self.is_far(size)))
    }

    #[cold]
    fn is_far(&self, size: usize) -> bool {
        let peers = (self.lines / 16).min(2 + self.lines / 2_000).min(200);
        let past_peers = |sum: &mut u32, size: usize| {
            *sum += u32::from(self.sizes[size]);
            Some((size, *sum > peers))
        };
        let lowest = (0..SIZES).scan(0, past_peers).find(|step| step.1);
        let highest = (0..SIZES).rev().scan(0, past_peers).find(|step| step.1);
        let Some(((lowest, _), (highest, _))) = lowest.zip(highest) else { return false };
        let far = (highest.saturating_sub(lowest) / 2).clamp(FAR_STEPS.0, FAR_STEPS.1);
        // A count that runs up from nothing has no low outliers.
        size >= highest + far
            || (size + far <= lowest && (size < POSITIVE || highest <= lowest + NARROW_STEPS))
    }
}

/// Calls `each` with the first words of `line` that have a digit in them, other than times and places.
#[inline]
fn for_each_number(line: &[u8], mut each: impl FnMut(usize, Number)) {
    let line = &line[..line.len().min(MAX_LINE_BYTES)];
    let mut place = 0;
    // A word goes from its first digit to the end of its run, as the carry of a sum does.
    let (mut carry, mut start) = (false, 0);
    for block in (0..=line.len()).step_by(BLOCK_BYTES) {
        let [digits, parts] = lanes::masks(line, block, |lane| {
            let signs = lanes::equal(lane, b'.') | lanes::equal(lane, 0xc2) | lanes::equal(lane, 0xb5);
            let letters = lanes::between(lanes::fold_case(lane), b'a', b'z');
            [lanes::between(lane, b'0', b'9'), lanes::between(lane, b'0', b':') | letters | signs]
        });
        let seeds = digits | u64::from(carry) & parts;
        let words = (parts.wrapping_add(seeds) ^ parts | seeds) & parts;
        let before = words << 1 | u64::from(carry);
        let mut starts = words & !before;
        for end in lanes::positions(before & !words).map(|end| block + end) {
            if !std::mem::take(&mut carry) {
                (start, starts) = (block + starts.trailing_zeros() as usize, starts & (starts - 1));
            }
            let Some(number) = Number::at(line, start, end) else { continue };
            each(place, number);
            place += 1;
            if place == MAX_FIELDS {
                return;
            }
        }
        start = if starts == 0 { start } else { block + starts.trailing_zeros() as usize };
        carry = words >> 63 == 1;
    }
}

impl Number {
    #[inline(always)]
    fn at(line: &[u8], start: usize, end: usize) -> Option<Self> {
        let word = line[start..end].strip_suffix(b":").unwrap_or(&line[start..end]);
        if word.contains(&b':') || matches!(line[..start], [.., b'a'..=b'z' | b'0'..=b'9', b':']) {
            return None;
        }
        let is_name = line[..start].last().is_some_and(u8::is_ascii_alphabetic);
        let hash = mix_span(0, line, start, start + word.len()) as u32 | 1;
        let is_negative = matches!(line[..start], [b'-'] | [.., b' ' | b'=', b'-']);
        let size = if is_name { None } else { size(word).map(|size| if is_negative { 0 } else { size }) };
        Some(Self { hash: hash ^ u32::from(is_negative) << 1, size })
    }
}

/// The size of an amount such as `153.5ms`.
fn size(word: &[u8]) -> Option<usize> {
    let length = word.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
    let unit = match &word[length..] {
        b"ns" => -20,
        b"us" | b"\xc2\xb5s" => -10,
        b"" | b"ms" | b"B" | b"x" => 0,
        b"s" | [b'k' | b'K', ..] => 10,
        [b'M', ..] => 20,
        [b'G', ..] => 30,
        _ => return None,
    };
    let digits = word[..length].iter().filter(|&&byte| byte != b'.');
    let number = digits.fold(0.0_f32, |number, digit| number * 10.0 + f32::from(digit - b'0'));
    let decimals = length.saturating_sub(leading_digits(word) + 1);
    let number = (0..decimals).fold(number, |number, _| number / 10.0);
    let steps = (number.to_bits() >> 21) as i32 - 4 * (127 - unit - 24);
    Some(steps.clamp(POSITIVE as i32 / if number > 0.0 { 1 } else { 2 }, SIZES as i32 - 1) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn odd_lines(line: impl Fn(u32) -> String) -> Vec<u32> {
        let mut values = Values::default();
        let in_passing: Vec<u32> = (0..500).filter(|&n| values.add(line(n).as_bytes(), 7, false)).collect();
        let odd: Vec<u32> =
            (0..500).filter(|&n| values.oddity(line(n).as_bytes(), 7, false).is_some()).collect();
        assert!(odd.iter().all(|n| in_passing.contains(n)), "{odd:?} {in_passing:?}");
        odd
    }

    #[test]
    fn a_rare_value_and_a_far_number_are_odd_but_ids_and_counts_are_not() {
        assert_eq!(
            odd_lines(|n| format!("query {} code {}", 1 + n * 7919 % 1000, 12 + u32::from(n == 90))),
            [90]
        );
        assert_eq!(
            odd_lines(|n| format!(
                "took {}",
                if n == 70 { "1.5s".into() } else { format!("{}ms", 1 + n % 40) }
            )),
            [70]
        );
        for (odd, least) in [(0, 990), (-412, 100), (99, 20)] {
            assert_eq!(
                odd_lines(|n| format!("rows {}", if n == 80 { odd } else { least + n as i32 % 30 })),
                [80]
            );
        }
        assert_eq!(
            odd_lines(|n| format!("10:00:{:02} step {} of 500 on worker {}", n / 9, n + 1, n % 4)),
            [0; 0]
        );
    }
}
