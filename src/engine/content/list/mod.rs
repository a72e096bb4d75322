//! Listings of files.

mod entry;

use self::entry::{Form, form};
use super::line::has_extension;
use super::recognise::Sample;

pub(super) fn looks_like(sample: &Sample) -> bool {
    let mut entries = 0;
    let is_listed = sample.mostly(70, |line| match form(line) {
        Form::Path { start } => {
            let path = &line[start..];
            let is_plain = !path.iter().any(|byte| b"=;,<{:".contains(byte))
                && path.iter().filter(|&&byte| byte == b' ').count() < 4;
            let is_file = is_plain && (path.contains(&b'/') || has_extension(path)) && !path.ends_with(b")");
            entries += usize::from(is_file);
            is_plain
        }
        Form::Long { .. } | Form::Branch { .. } => {
            entries += 1;
            true
        }
        Form::Heading => true,
        Form::Other => {
            line.starts_with(b"  (") || matches!(line, [.., b'0'..=b'9' | b'K' | b'M']) && line.len() < 20
        }
    });
    is_listed && entries * 5 >= sample.lines.len() * 2 && !sample.ends_in_verdict()
}
