//! The numbers of one column, and which of them stand out.

const OUTLIER_VARIANCES: f64 = 25.0;
/// The largest numbers stand out if they are this many times the mean of those below them.
const LARGE_FACTOR: f64 = 3.0;
/// A negative number stands out if at most one in this many is.
const NUMBERS_PER_ODD_SIGN: f64 = 100.0;
const LARGEST: usize = 11;

/// Reads a decimal, perhaps with a comma or a unit, nearly: it is only compared, never printed.
#[inline]
pub(super) fn number(text: &[u8]) -> Option<f64> {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    if digits.len() > 18 || !digits.first()?.is_ascii_digit() {
        return None;
    }
    let (mut whole, mut scale, mut unit) = (0_i64, 0.0, 1.0);
    for (at, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => (whole, scale) = (whole * 10 + i64::from(byte - b'0'), scale * 0.1),
            b',' if matches!(digits[at + 1..], [_, _, b'0'..=b'9'] | [_, _, _, b',' | b'.', ..]) => {}
            b'.' | b',' if scale == 0.0 => scale = 1.0,
            _ => {
                unit = size_of_unit(digits[at..].trim_ascii_start())?;
                break;
            }
        }
    }
    let size = whole as f64 * unit * if scale == 0.0 { 1.0 } else { scale };
    Some(if digits.len() < text.len() { -size } else { size })
}

fn size_of_unit(unit: &[u8]) -> Option<f64> {
    match unit {
        b"%" | b"B" | b"s" | b"m" => Some(1.0),
        b"ms" => Some(1e-3),
        b"us" => Some(1e-6),
        b"ns" => Some(1e-9),
        [prefix] | [prefix, b'i' | b'B'] | [prefix, b'i', b'B'] => {
            let power = b"KMGT".iter().position(|known| *known == prefix.to_ascii_uppercase())?;
            Some(1e3_f64.powi(power as i32 + 1))
        }
        _ => None,
    }
}

/// Sums are measured from the first number, so that large ones keep their precision.
#[derive(Default)]
pub(super) struct Numbers {
    origin: f64,
    count: f64,
    sum: f64,
    squares: f64,
    negatives: u32,
    /// The largest first.
    largest: [f64; LARGEST],
}

impl Numbers {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.count == 0.0
    }

    /// Returns whether `number` stands out so far.
    #[inline]
    pub(super) fn add(&mut self, number: f64) -> bool {
        if self.count == 0.0 {
            self.origin = number;
        }
        self.negatives = self.negatives.saturating_add((number < 0.0).into());
        let offset = number - self.origin;
        (self.count, self.sum, self.squares) =
            (self.count + 1.0, self.sum + offset, self.squares + offset * offset);
        if number > self.largest[LARGEST - 1] {
            let place = self.largest.partition_point(|&larger| larger >= number);
            self.largest[place..].rotate_right(1);
            self.largest[place] = number;
        }
        self.rarity(number).is_some()
    }

    /// How much `number` stands out. The lowest stands out most.
    #[inline]
    pub(super) fn rarity(&self, number: f64) -> Option<u32> {
        if number < 0.0 && f64::from(self.negatives) * NUMBERS_PER_ODD_SIGN <= self.count {
            return Some(self.negatives);
        }
        let total = self.origin * self.count + self.sum;
        if number > self.largest[LARGEST - 1] {
            let place = self.largest.partition_point(|&larger| larger > number);
            let smaller = total - self.largest[..=place].iter().sum::<f64>();
            if total > 0.0 && number * (self.count - place as f64 - 1.0) > LARGE_FACTOR * smaller {
                return Some(place as u32);
            }
        }
        let distance = (number * self.count - total).powi(2);
        let variance = self.count * self.squares - self.sum * self.sum;
        (distance > OUTLIER_VARIANCES * variance && variance > 0.0)
            .then(|| LARGEST as u32 + (500.0 * variance / distance) as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them() {
        for (text, value) in [
            ("960,4", 960.4),
            ("1,250,000", 1.25e6),
            ("-2.5", -2.5),
            ("1.5G", 1.5e9),
            ("12Mi", 12e6),
            ("153ms", 0.153),
        ] {
            assert!((number(text.as_bytes()).unwrap() / value - 1.0).abs() < 1e-9, "{text}");
        }
        assert_eq!(["2026-03-01", "10.0.0.1", "3f2a", ""].map(|text| number(text.as_bytes())), [None; 4]);
    }
}
