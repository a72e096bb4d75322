//! What the reader is after, and how well a piece of text answers it.
//!
//! Only hashes of its terms are held, never the text. Memory is bounded by `MAX_TERMS`.

mod terms;

use self::terms::Role;

/// Later terms of a longer text are ignored.
const MAX_TERMS: usize = 2_048;

/// Plain words or identifiers that say what the reader is after. The default is no focus.
///
/// `parse_header` matches `parseHeader` well, and `header` or `parsing` a little. A term counts for more
/// the rarer it is in the input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Focus {
    /// The hash and the weight of each term, in order of hash.
    terms: Vec<(u64, f32)>,
    openings: terms::Openings,
}

impl Focus {
    /// Reads `text`. What matters most should come first, since only 2,048 different terms count.
    pub fn new(text: &str) -> Self {
        Self::default().with(text, 1.0)
    }

    /// Adds the terms of `text`, which count `weight` times as much as those of [`Focus::new`].
    pub fn with(self, text: &str, weight: f32) -> Self {
        let mut focus = self;
        terms::for_each(
            text.as_bytes(),
            |_| true,
            |term| {
                let weight = weight
                    * match term.role {
                        Role::Compound => 2.0,
                        Role::Word => 1.0,
                        Role::Part => 0.5,
                    };
                match focus.place(term.hash) {
                    Ok(at) => focus.terms[at].1 = focus.terms[at].1.max(weight),
                    Err(_) if focus.terms.len() == MAX_TERMS || terms::is_filler(term.text) => {}
                    Err(at) => {
                        focus.terms.insert(at, (term.hash, weight));
                        focus.openings.add(&term);
                    }
                }
            },
        );
        focus
    }

    /// Whether there is nothing to look for.
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    fn place(&self, hash: u64) -> Result<usize, usize> {
        self.terms.binary_search_by_key(&hash, |term| term.0)
    }

    /// Calls `each` with the place of each of its terms that occurs in `text`.
    fn for_each_match(&self, text: &[u8], mut each: impl FnMut(usize)) {
        terms::for_each(
            text,
            |name| self.openings.occur_in(name),
            |term| self.place(term.hash).into_iter().for_each(&mut each),
        );
    }

    /// How well each unit matches, by BM25 among these units.
    ///
    /// No match is 0. A plain word that one unit of average length has once, and no other has, is about 1.
    pub(crate) fn scores(&self, units: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<f32> {
        const SATURATION: f32 = 1.2;
        const LENGTH_SHARE: f32 = 0.6;
        if self.is_empty() {
            return units.into_iter().map(|_| 0.0).collect();
        }
        // Each unit's length, and how often it has each term that it has at all.
        let (mut lengths, mut counts) = (Vec::new(), Vec::<(u32, u16, u16)>::new());
        let (mut units_with, mut found) = (vec![0.0_f32; self.terms.len()], Vec::new());
        for (index, unit) in units.into_iter().enumerate() {
            found.clear();
            self.for_each_match(unit.as_ref(), |term| found.push(term as u16));
            found.sort_unstable();
            for same in found.chunk_by(u16::eq) {
                units_with[usize::from(same[0])] += 1.0;
                counts.push((index as u32, same[0], same.len().min(u16::MAX.into()) as u16));
            }
            lengths.push(unit.as_ref().len() as f32);
        }
        let total = lengths.len() as f32;
        let mean_length = lengths.iter().sum::<f32>() / total;
        let rarity = |with: f32| libm::logf((total + 1.0) / (with + 0.5));
        let mut scores = vec![0.0; lengths.len()];
        for (unit, term, count) in counts {
            let (unit, term, count) = (unit as usize, usize::from(term), f32::from(count));
            let damping = SATURATION * (1.0 - LENGTH_SHARE + LENGTH_SHARE * lengths[unit] / mean_length);
            let weight = self.terms[term].1 * rarity(units_with[term]) / rarity(1.0);
            scores[unit] += weight * count * (SATURATION + 1.0) / (count + damping);
        }
        scores
    }
}

/// Counts the terms of a focus in a stream, to tell the lines worth holding when not all can be.
#[derive(Default)]
pub(crate) struct Sightings(Vec<u8>);

impl Sightings {
    /// Whether `line` has a term of `focus` that few lines before it had.
    #[inline]
    pub(crate) fn is_early(&mut self, line: &[u8], focus: &Focus) -> bool {
        const EARLY_SIGHTINGS: usize = 256;
        let mut is_early = false;
        if !focus.is_empty() {
            self.0.resize(focus.terms.len(), (EARLY_SIGHTINGS / focus.terms.len()).clamp(1, 64) as u8);
            focus.for_each_match(line, |term| {
                is_early |= self.0[term] > 0;
                self.0[term] = self.0[term].saturating_sub(1);
            });
        }
        is_early
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_matches_in_any_spelling_and_by_its_parts() {
        let scores = Focus::new("why is parse_header slow?").scores([
            "fn parseHeader(a)",
            "PARSE_HEADER = 1;",
            "parsing the body.",
            "why it is not so.",
        ]);
        assert!(scores[0] == scores[1] && scores[1] > scores[2] && scores[2] > 0.0 && scores[3] == 0.0);
    }

    #[test]
    fn a_rare_term_outweighs_a_common_one() {
        let mut units = vec!["order placed"; 50];
        units.push("refund asked");
        let scores = Focus::new("orders refund").scores(units);
        assert!(scores[50] > 0.9 && scores[0] < 0.05, "{scores:?}");
    }

    #[test]
    fn fillers_alone_are_no_focus() {
        assert!(Focus::new("What is it, and why?").is_empty() && Focus::default().scores([b"it"])[0] == 0.0);
        assert!(Focus::new("HTTPServer").scores([b"start the server"])[0] > 0.0);
    }

    #[test]
    fn terms_past_the_cap_are_ignored() {
        let focus = Focus::new(&(0..3 * MAX_TERMS).map(|n| format!("w{n} ")).collect::<String>());
        assert!(
            focus.terms.len() == MAX_TERMS
                && focus.scores([b"w7"])[0] > 0.0
                && focus.scores([b"w5000"])[0] == 0.0
        );
    }
}
