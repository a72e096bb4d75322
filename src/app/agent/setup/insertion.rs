//! What an install added to a settings file, noted without any of the file's text: settings can hold
//! secrets, and a project's receipt is committed.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Insertion {
    made_file: bool,
    had_list: bool,
    /// How many keys on the way to a list that was missing were there.
    #[serde(default)]
    had_keys: usize,
    /// Of the text that the install left.
    hash: String,
    /// The start and end of each run of new bytes, or `None` if bytes were taken away too.
    added: Option<Vec<(usize, usize)>>,
}

impl Insertion {
    pub fn between(before: Option<&str>, after: &str, had_keys: usize, all_keys: usize) -> Self {
        let mut old = before.unwrap_or_default().bytes().peekable();
        let mut added: Vec<(usize, usize)> = Vec::new();
        for (at, _) in after.bytes().enumerate().filter(|(_, byte)| old.next_if_eq(byte).is_none()) {
            match added.last_mut() {
                Some((_, end)) if *end == at => *end += 1,
                _ => added.push((at, at + 1)),
            }
        }
        Self {
            made_file: before.is_none(),
            had_list: had_keys == all_keys,
            had_keys,
            hash: hash(after),
            added: old.next().is_none().then_some(added),
        }
    }

    /// How many keys on the way to the list are the user's.
    pub fn kept_keys(&self) -> usize {
        if self.had_list { usize::MAX } else { self.had_keys }
    }

    /// What was there before, which may be no file. `None` if `text` has changed since the install.
    pub fn undo(&self, text: &str) -> Option<Option<String>> {
        let added = self.added.as_ref().filter(|_| hash(text) == self.hash)?;
        let (mut before, mut kept_from) = (Vec::new(), 0);
        for &(start, end) in added.iter().chain([&(text.len(), text.len())]) {
            before.extend(text.as_bytes().get(kept_from..start)?);
            kept_from = end;
        }
        String::from_utf8(before).ok().map(|before| (!self.made_file).then_some(before))
    }
}

fn hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_string()
}
