//! The colours and attributes that a terminal writes with, as `ESC [ … m` sets them.

use std::io::Write;

/// Bold, dim, italic, underlined, blinking, reversed and struck out: a bit for each code.
const ATTRIBUTES: u16 = 0b10_1011_1110;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pen {
    attributes: u16,
    foreground: Colour,
    background: Colour,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Colour {
    #[default]
    Usual,
    /// One of the first sixteen, by its code.
    Named(u8),
    Indexed(u8),
    Rgb([u8; 3]),
}

impl Colour {
    /// Reads what follows the code 38, 48 or 58.
    fn extended(numbers: &mut impl Iterator<Item = u8>) -> Self {
        let mut next = || numbers.next().unwrap_or(0);
        match next() {
            5 => Self::Indexed(next()),
            2 => Self::Rgb([next(), next(), next()]),
            _ => Self::Usual,
        }
    }

    fn write(self, extended_code: u8, out: &mut Vec<u8>) {
        let _ = match self {
            Self::Usual => Ok(()),
            Self::Named(code) => write!(out, ";{code}"),
            Self::Indexed(index) => write!(out, ";{extended_code};5;{index}"),
            Self::Rgb([red, green, blue]) => write!(out, ";{extended_code};2;{red};{green};{blue}"),
        };
    }
}

fn number(digits: &[u8]) -> u8 {
    digits.iter().fold(0_u8, |number, digit| number.saturating_mul(10).saturating_add(digit & 0xf))
}

impl Pen {
    /// Follows the `parameters` of one sequence.
    pub(super) fn change(&mut self, parameters: &[u8]) {
        // `ESC [ > 4 m` and its like are about the keyboard.
        if parameters.first().is_some_and(|&first| first > b';') {
            return;
        }
        let mut groups = parameters.split(|&byte| byte == b';');
        while let Some(group) = groups.next() {
            let mut parts = group.split(|&byte| byte == b':');
            match parts.next().map_or(0, number) {
                0 => *self = Self::default(),
                4 if group == b"4:0" => self.attributes &= !(1 << 4),
                code @ 1..=9 => self.attributes |= (1 << code) & ATTRIBUTES,
                22 => self.attributes &= !0b110,
                code @ 23..=29 => self.attributes &= !(1 << (code - 20)),
                code @ (30..=37 | 90..=97) => self.foreground = Colour::Named(code),
                code @ (40..=47 | 100..=107) => self.background = Colour::Named(code),
                39 => self.foreground = Colour::Usual,
                49 => self.background = Colour::Usual,
                code @ (38 | 48 | 58) => {
                    let colour = if group.contains(&b':') {
                        Colour::extended(&mut parts.filter(|part| !part.is_empty()).map(number))
                    } else {
                        Colour::extended(&mut groups.by_ref().map(number))
                    };
                    match code {
                        38 => self.foreground = colour,
                        48 => self.background = colour,
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }

    /// Writes the sequence that gives this pen, whatever the terminal's was.
    pub(super) fn write(self, out: &mut Vec<u8>) {
        out.extend_from_slice(b"\x1b[0");
        out.extend(
            (1..=9).filter(|code| self.attributes & (1 << code) != 0).flat_map(|code| [b';', b'0' + code]),
        );
        self.foreground.write(38, out);
        self.background.write(48, out);
        out.push(b'm');
    }
}
