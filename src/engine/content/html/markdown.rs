//! Turns the tags and text of a page into lines of Markdown.
//!
//! Only the current line is held, and it is ended when it reaches `MAX_LINE_BYTES`.

use std::borrow::Cow;

use bstr::ByteSlice;
use htmlize::Context;

use super::grid::Grid;
use super::scan::Tag;
use crate::engine::content::rows::Span;
use crate::engine::text::lines::Position;

const MAX_LINE_BYTES: usize = 4 * 1024;
const MAX_LINK_BYTES: usize = 200;
const MAX_LIST_DEPTH: usize = 8;

#[derive(Default)]
pub(super) struct Markdown {
    line: Vec<u8>,
    /// Where the line's text comes from. `None` while it has only marks.
    span: Option<Span>,
    has_space: bool,
    /// Where the text of the open link or code span starts in `line`, and the link's target.
    link: Option<usize>,
    target: Vec<u8>,
    code: Option<usize>,
    /// For each open list, the number of its last item if it is numbered.
    lists: Vec<Option<i64>>,
    in_pre: bool,
    /// Outside `html`, as with HTTP headers or a later error, lines stay lines.
    in_page: bool,
    in_heading: bool,
    in_row: bool,
    grid: Grid,
    /// Where the text of the open superscript or subscript starts in `line`.
    script: Option<usize>,
    is_first_row: bool,
}

/// `text` with its character references replaced. A space that does not break is a space.
fn decoded(text: &[u8], context: Context) -> Cow<'_, [u8]> {
    match htmlize::unescape_bytes_in(text, context) {
        Cow::Owned(text) if text.contains_str("\u{a0}") => Cow::Owned(text.replace("\u{a0}", " ")),
        text => text,
    }
}

impl Markdown {
    pub(super) fn end_line(&mut self, emit: &mut impl FnMut(&[u8], Span)) {
        if let Some(span) = self.span.take() {
            emit(self.line.trim_ascii_end(), span);
        }
        self.line.clear();
        (self.has_space, self.link, self.code, self.script) = (false, None, None, None);
    }

    #[inline]
    pub(super) fn text(&mut self, raw: &[u8], start: Position, emit: &mut impl FnMut(&[u8], Span)) {
        let is_verbatim = self.in_pre || !self.in_page;
        if is_verbatim && raw == b"\n" {
            return self.end_line(emit);
        }
        let words = raw.trim_ascii();
        if words.is_empty() && !is_verbatim {
            self.has_space = true;
            return;
        }
        let mut text = decoded(if is_verbatim { raw } else { words }, Context::General);
        if self.in_row && text.contains(&b'|') {
            text = Cow::Owned(text.replace("|", "\\|"));
        }
        let text = &text[..];
        // The sign that links to a heading is not part of it.
        let is_anchor = self.in_heading
            && self.span.is_some()
            && ["¶", "#", "§", "\u{f0c1}"].iter().any(|sign| text == sign.as_bytes());
        if !is_anchor && (text != "§".as_bytes() || self.span.is_some()) {
            self.has_space |= !is_verbatim && raw[0].is_ascii_whitespace();
            self.write_space();
            self.line.extend_from_slice(text);
            self.has_space = !is_verbatim && raw[raw.len() - 1].is_ascii_whitespace();
            let end = start.advanced(raw.len());
            if !words.is_empty() {
                self.span.get_or_insert(Span { start, end }).end = end;
            }
        }
        if self.line.len() > MAX_LINE_BYTES {
            self.end_line(emit);
        }
    }

    fn write_space(&mut self) {
        if std::mem::take(&mut self.has_space)
            && self.line.last().is_some_and(|&last| {
                last != b' ' && (last != b'|' || !self.in_row || self.line.ends_with(b"\\|"))
            })
        {
            self.line.push(b' ');
        }
    }

    #[inline]
    pub(super) fn tag(&mut self, tag: Tag, at: Position, emit: &mut impl FnMut(&[u8], Span)) {
        self.in_page = !(tag.is_end && tag.name == b"html");
        match tag.name {
            b"span" => {}
            b"pre" if !self.in_row => {
                self.end_line(emit);
                if self.in_pre == tag.is_end {
                    emit(b"```", Span { start: at, end: at });
                }
                self.in_pre = !tag.is_end;
            }
            b"br" | b"div" if self.in_pre => self.end_line(emit),
            _ if self.in_pre => {}
            b"sup" | b"sub" => self.script(tag),
            b"del" | b"s" | b"strike" => {
                if !tag.is_end {
                    self.write_space();
                }
                self.line.extend_from_slice(b"~~");
            }
            b"a" => self.link(tag),
            b"code" | b"kbd" | b"tt" => self.code(tag),
            b"img" | b"svg" | b"input" if !tag.is_end => self.stand_in(tag, at, emit),
            b"button" | b"label" => self.has_space = true,
            b"table" | b"tr" | b"td" | b"th" => self.table(tag, emit),
            b"p" | b"div" | b"br" | b"li" if self.in_row || self.in_heading => self.has_space = true,
            &[b'h', level @ b'1'..=b'6'] => self.heading(tag, usize::from(level - b'0'), emit),
            b"title" => self.heading(tag, 1, emit),
            b"ul" | b"ol" | b"li" => self.list(tag, emit),
            b"p" | b"div" | b"br" | b"hr" | b"dt" | b"dd" | b"section" | b"article" | b"main" | b"header" | b"footer"
            | b"aside" | b"blockquote" | b"figure" | b"figcaption" | b"caption" | b"summary" | b"details" | b"html"
                // A list's bullet waits for the text of its first paragraph.
                if self.span.is_some() => self.end_line(emit),
            _ => {}
        }
        if self.line.len() > MAX_LINE_BYTES {
            self.end_line(emit);
        }
    }

    /// Without a mark, `10<sup>3</sup>` would read as 103.
    fn script(&mut self, tag: Tag) {
        if !tag.is_end {
            self.line.push(if tag.name == b"sup" { b'^' } else { b'_' });
            self.script = Some(self.line.len());
        } else if let Some(start) = self.script.take()
            && self.line[start..].iter().skip(1).any(|byte| b" +-*/".contains(byte))
            && self.link.or(self.code).is_none_or(|open| open < start)
            && self.line[start] != b'['
        {
            self.line.insert(start, b'(');
            self.line.push(b')');
        }
    }

    /// Writes the words that stand for a picture or a control.
    fn stand_in(&mut self, tag: Tag, at: Position, emit: &mut impl FnMut(&[u8], Span)) {
        let attribute = |name: &str| tag.attribute(name.as_bytes());
        let (opening, words) = match (tag.name, attribute("type").unwrap_or_default()) {
            (b"input", b"checkbox" | b"radio") => {
                (" [", Some(if attribute("checked").is_some() { &b"x"[..] } else { b" " }))
            }
            (b"input", b"hidden" | b"password") => return,
            (b"input", _) => (" [", attribute("value")),
            _ => (" ![", attribute("alt").or_else(|| attribute("aria-label"))),
        };
        if let Some(words) = words.filter(|words| !words.is_empty()) {
            self.text(&[opening.as_bytes(), words, b"] "].concat(), at, emit);
        }
    }

    fn heading(&mut self, tag: Tag, level: usize, emit: &mut impl FnMut(&[u8], Span)) {
        self.end_line(emit);
        // A table with headings in it is the layout of the page.
        (self.in_heading, self.in_row, self.grid) = (!tag.is_end, false, Grid::default());
        if !tag.is_end {
            self.line.extend(std::iter::repeat_n(b'#', level).chain([b' ']));
        }
    }

    /// Only links that lead away from the page's own folder keep their target.
    fn link(&mut self, tag: Tag) {
        if let Some(start) =
            self.link.take().filter(|&start| start < self.line.len() && !self.line.ends_with(&self.target))
        {
            self.line.insert(start, b'[');
            self.line.extend_from_slice(b"](");
            self.line.extend_from_slice(&self.target);
            self.line.push(b')');
        }
        let leads_away = |target: &[u8]| {
            (target.starts_with(b"http") || target.starts_with(b"/")) && target.len() <= MAX_LINK_BYTES
        };
        if !self.in_heading
            && self.code.is_none()
            && let Some(target) = tag.attribute(b"href")
            && leads_away(target)
        {
            self.write_space();
            self.link = Some(self.line.len());
            self.target = decoded(target, Context::Attribute).into_owned();
        }
    }

    fn code(&mut self, tag: Tag) {
        if !tag.is_end {
            self.write_space();
            self.code.get_or_insert(self.line.len());
        } else if let Some(start) = self.code.take().filter(|&start| start < self.line.len()) {
            self.line.insert(start, b'`');
            self.line.push(b'`');
        }
    }

    fn list(&mut self, tag: Tag, emit: &mut impl FnMut(&[u8], Span)) {
        if self.in_row {
            return;
        }
        self.end_line(emit);
        match (tag.name, tag.is_end) {
            (b"li", true) => {}
            (b"li", false) => {
                self.line.extend(std::iter::repeat_n(b' ', 2 * self.lists.len().saturating_sub(1)));
                match self.lists.last_mut() {
                    Some(Some(number)) => {
                        *number += 1;
                        self.line.extend_from_slice(format!("{number}. ").as_bytes());
                    }
                    _ => self.line.extend_from_slice(b"- "),
                }
            }
            (_, true) => _ = self.lists.pop(),
            (name, false) if self.lists.len() < MAX_LIST_DEPTH => {
                let first =
                    tag.attribute(b"start").and_then(|value| value.to_str().ok()?.parse::<i32>().ok());
                self.lists.push((name == b"ol").then_some(i64::from(first.unwrap_or(1)) - 1));
            }
            _ => {}
        }
    }

    fn table(&mut self, tag: Tag, emit: &mut impl FnMut(&[u8], Span)) {
        if matches!(tag.name, b"td" | b"th") {
            if !tag.is_end {
                self.grid.open_cell(tag, &mut self.line);
                self.in_row = true;
            }
            self.has_space = false;
            return;
        }
        let row = std::mem::take(&mut self.in_row).then(|| {
            self.grid.end_row(&mut self.line);
            std::mem::take(&mut self.grid.columns)
        });
        let row = row.zip(self.span);
        self.end_line(emit);
        if let Some((cells, span)) = row
            && std::mem::take(&mut self.is_first_row)
        {
            emit(
                &[&b"|-".repeat(cells.min(MAX_LINE_BYTES))[..], b"|"].concat(),
                Span { start: span.end, ..span },
            );
        }
        if tag.name == b"table" {
            (self.is_first_row, self.grid) = (true, Grid::default());
        }
    }
}
