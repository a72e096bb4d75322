//! Cheaper forms of `git blame` and `git log --stat`, which state once what neighbouring lines share.

use bstr::ByteSlice;

use crate::engine::content::line::is_history;
use crate::engine::page::{Marker, Page};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine::content) enum History {
    Blame,
    Commits,
}

/// A line of `git blame`: the commit with its author and date, then `12) `, then the text.
struct Blamed<'l> {
    commit: &'l [u8],
    numbered_text: &'l [u8],
    text: &'l [u8],
}

fn blamed(line: &[u8]) -> Option<Blamed<'_>> {
    const MIN_ID_BYTES: usize = 7;
    let id = line.strip_prefix(b"^").unwrap_or(line).get(..MIN_ID_BYTES)?;
    let close = memchr::memchr_iter(b')', line).find(|&at| at > 0 && line[at - 1].is_ascii_digit())?;
    let number = line[..close].rfind_byte(b' ')? + 1;
    (id.iter().all(u8::is_ascii_hexdigit) && line[number..close].iter().all(u8::is_ascii_digit)).then(|| {
        Blamed {
            commit: line[..number].trim_ascii_end(),
            numbered_text: &line[number..],
            text: line.get(close + 2..).unwrap_or_default(),
        }
    })
}

/// The text of the file in a line of `git blame`.
pub(super) fn after_blame(line: &[u8]) -> Option<&[u8]> {
    blamed(line).map(|line| line.text)
}

/// The directory, the name and the changes in ` src/fee.rs | 3 ++-`.
fn changed_file(line: &[u8]) -> Option<[&[u8]; 3]> {
    let (path, changes) = line.strip_prefix(b" ")?.rsplit_once_str(" | ")?;
    let (directory, name) = path.split_at(path.rfind_byte(b'/').map_or(0, |slash| slash + 1));
    (!path.starts_with(b" ") && path.find_byteset(b"{},>").is_none())
        .then(|| [directory, name.trim_ascii_end(), changes.trim_ascii()])
}

impl History {
    /// Which history `text` is, if any.
    pub(in crate::engine::content) fn of(text: &[u8]) -> Option<Self> {
        const JUDGED_LINES: usize = 8;
        match text.lines().next()? {
            first if is_history(first) => Some(Self::Commits),
            _ => text.lines().take(JUDGED_LINES).all(|line| blamed(line).is_some()).then_some(Self::Blame),
        }
    }

    pub(super) fn shortened(self, page: &Page) -> Page {
        let mut short = Page { omitted: page.omitted, ..Page::default() };
        let lines: Vec<&[u8]> = page.text.lines().collect();
        match self {
            Self::Blame => write_blame(&lines, &mut short),
            Self::Commits => write_commits(&lines, &mut short),
        }
        short
    }
}

fn write_blame(lines: &[&[u8]], page: &mut Page) {
    page.mark(Marker::note("a line without a commit has the one above it"));
    let mut above = None;
    for &line in lines {
        let own = blamed(line);
        page.line(own.as_ref().filter(|own| Some(own.commit) == above).map_or(line, |own| own.numbered_text));
        above = own.map(|own| own.commit);
    }
}

fn write_commits(lines: &[&[u8]], page: &mut Page) {
    let directory =
        |line| changed_file(line).map(|[directory, ..]| directory).filter(|directory| !directory.is_empty());
    for run in lines.chunk_by(|one, next| directory(one).is_some() && directory(one) == directory(next)) {
        let files = || run.iter().filter_map(|line| changed_file(line));
        let names = bstr::join(", ", files().map(|[_, name, changes]| [name, b" | ", changes].concat()));
        match files().next() {
            Some([directory, ..]) if run.len() > 1 => {
                page.line(&[b" ", directory, b"{", &names, b"}"].concat())
            }
            Some([directory, ..]) => page.line(&[b" ", directory, &names].concat()),
            None if run[0].is_empty() => {}
            None => page.line(run[0]),
        }
    }
}
