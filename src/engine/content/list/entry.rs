//! Reads one line of a listing by its form alone, so that any locale is understood.

use bstr::ByteSlice;

use crate::engine::content::line::has_extension;

/// The part that a line plays. Offsets are into the line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::engine::content) enum Form {
    /// A path, which starts after any status such as `modified:` or `??`.
    Path { start: usize },
    /// A line of `ls -l`, whose mode, links, owner and group end at `owner_end`.
    Long { owner_end: usize },
    /// A line of `tree`.
    Branch { depth: usize, start: usize },
    /// A directory of `ls -R`, or a section of `git status`.
    Heading,
    #[default]
    Other,
}

pub(super) fn form(line: &[u8]) -> Form {
    let path_at = |start: usize| Form::Path { start };
    match line {
        [] => Form::Other,
        [b'\t', rest @ ..] => {
            let label = rest
                .find(": ")
                .or_else(|| rest.find("：").map(|colon| colon + 2))
                .map_or(0, |colon| colon + 1);
            path_at(line.len() - rest[label..].trim_ascii_start().len())
        }
        _ if line.ends_with(b":") || line.ends_with_str("：") => Form::Heading,
        [staged, changed, b' ', name, ..] if is_status(*staged, *changed) && *name != b' ' => path_at(3),
        [b'A' | b'M' | b'D', b'\t', ..] => path_at(2),
        _ => long(line).or_else(|| branch(line)).unwrap_or(if is_bare_path(without_count(line)) {
            path_at(0)
        } else {
            Form::Other
        }),
    }
}

fn is_status(staged: u8, changed: u8) -> bool {
    let is_code = |code| matches!(code, b' ' | b'M' | b'A' | b'D' | b'R' | b'C' | b'U' | b'T' | b'?' | b'!');
    is_code(staged) && is_code(changed) && (staged, changed) != (b' ', b' ')
}

/// `line` without the count after its path, as in `a.rs:3` or `a.rs (3 matches)`.
#[inline]
pub(super) fn without_count(line: &[u8]) -> &[u8] {
    let path = match line.last() {
        Some(b')') => line.rsplit_once_str(" (").filter(|(_, note)| note[0].is_ascii_digit()),
        Some(b'0'..=b'9') => {
            line.rsplit_once_str(":").filter(|(_, count)| count.iter().all(u8::is_ascii_digit))
        }
        _ => None,
    };
    path.map(|(path, _)| path).filter(|path| path.contains(&b'/')).unwrap_or(line)
}

fn is_bare_path(line: &[u8]) -> bool {
    let Some(space) = memchr::memchr3(b' ', b'\t', b'"', line) else { return !line.ends_with(b";") };
    line[..space].contains(&b'/')
        && has_extension(line)
        && !line.contains_str(": ")
        && !line.contains_str("  ")
        && !line.contains_str(" -")
}

fn long(line: &[u8]) -> Option<Form> {
    let [kind, mode @ ..] = line.first_chunk::<10>()?;
    if !b"-dlcbps".contains(kind) || !mode.iter().all(|byte| b"-rwxsStT".contains(byte)) {
        return None;
    }
    let mut field_ends = (10..line.len()).filter(|&at| line[at] == b' ' && line[at - 1] != b' ');
    field_ends.nth(3).map(|owner_end| Form::Long { owner_end })
}

fn branch(line: &[u8]) -> Option<Form> {
    const TRUNKS: [&str; 4] = ["│   ", "│\u{a0}\u{a0} ", "    ", "|   "];
    const TWIGS: [&str; 5] = ["├── ", "└── ", "|-- ", "`-- ", "+-- "];
    let (mut rest, mut depth) = (line, 1);
    if !matches!(line[0], 0xe2 | b' ' | b'|' | b'`' | b'+') {
        return None;
    }
    while let Some(inner) = TRUNKS.iter().find_map(|trunk| rest.strip_prefix(trunk.as_bytes())) {
        (rest, depth) = (inner, depth + 1);
    }
    // A label among the branches has no twig.
    let label = Some(rest).filter(|rest| line.contains_str("│") && matches!(rest, [b'[' | b'(', ..]));
    let name = TWIGS.iter().find_map(|twig| rest.strip_prefix(twig.as_bytes())).or(label)?;
    Some(Form::Branch { depth, start: line.len() - name.len() })
}
