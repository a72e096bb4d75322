//! Tells the furniture of a page from its own text: navigation, banners, controls and hidden parts.

use bstr::ByteSlice;

use super::scan::Tag;
use crate::engine::signal::for_each_alarm;

/// Words in a class or an id that name furniture.
const NAMES: [&str; 13] = [
    "nav",
    "navbar",
    "navigation",
    "menu",
    "sidebar",
    "breadcrumb",
    "breadcrumbs",
    "toc",
    "cookie",
    "cookies",
    "consent",
    "modal",
    "footer",
];

#[derive(Default)]
pub(super) struct Furniture {
    /// The element being skipped, and how many of that name are open.
    skipped: Vec<u8>,
    depth: usize,
    /// No reader sees it, whatever it says.
    is_hidden: bool,
    /// The elements that are open inside it.
    inner: usize,
    in_link: bool,
    /// Within `main` or `article`, a header belongs to the text.
    in_main: bool,
}

fn names_furniture(value: &[u8]) -> bool {
    let is_named = |word: Option<&[u8]>| {
        NAMES.iter().any(|name| word.is_some_and(|word| word.eq_ignore_ascii_case(name.as_bytes())))
    };
    value.split(|&byte| byte == b' ').any(|class| {
        let mut words = class.split(|byte| matches!(byte, b'-' | b'_'));
        // `has-sidebar` and `nav-content` hold the text beside the furniture.
        let is_layout = words
            .clone()
            .any(|word| matches!(word, b"has" | b"with" | b"no" | b"for" | b"content" | b"layout" | b"page"));
        !is_layout && (is_named(words.next()) || is_named(words.next_back()))
    })
}

/// Whether a browser would not show the element. A tab that is not the first is still part of the text.
fn is_hidden(tag: Tag) -> bool {
    let hides = |(name, value): (&[u8], &[u8])| match name {
        b"hidden" => value != b"until-found",
        b"style" => {
            ["display:none", "visibility:hidden"].iter().any(|rule| value.replace(" ", "").contains_str(rule))
        }
        _ => false,
    };
    tag.attributes().any(hides) && tag.attribute(b"role") != Some(b"tabpanel")
}

fn is_void(tag: Tag) -> bool {
    matches!(tag.name, b"br" | b"hr" | b"img" | b"input" | b"link" | b"meta" | b"col" | b"source" | b"wbr")
        || tag.attributes.ends_with(b"\"/")
        || tag.attributes.ends_with(b" /")
}

impl Furniture {
    /// Whether `text`, which is in furniture, tells of an error, as a banner or the footer of an error page may.
    pub(super) fn reports_error(&self, text: &[u8]) -> bool {
        let mut is_error = false;
        if !self.is_hidden
            && !self.in_link
            && matches!(&self.skipped[..], b"header" | b"footer" | b"aside" | b"dialog")
        {
            for_each_alarm(text, |_, is_grave| is_error |= is_grave);
        }
        is_error
    }

    /// Whether `tag` ends the skipped element, if that is one whose end tag may be left out.
    fn implies_end(&self, tag: Tag) -> bool {
        let is_sibling = match &self.skipped[..] {
            b"p" => matches!(tag.name, b"p" | b"div" | b"ul" | b"ol" | b"table" | b"pre" | [b'h', _]),
            b"td" | b"th" => matches!(tag.name, b"td" | b"th" | b"tr"),
            b"dt" | b"dd" => matches!(tag.name, b"dt" | b"dd"),
            b"li" => tag.name == b"li",
            b"tr" => return tag.name == if tag.is_end { &b"table"[..] } else { b"tr" },
            _ => return false,
        };
        self.inner == 0 && if tag.is_end { tag.name != self.skipped } else { is_sibling }
    }

    pub(super) fn is_open(&self) -> bool {
        self.depth > 0
    }

    /// Follows `tag`, and says whether it belongs to furniture.
    #[inline]
    pub(super) fn hides(&mut self, tag: Tag) -> bool {
        // The page's own text ends any furniture that was left open or wrongly named.
        if tag.name == b"main" || (tag.name == b"body" || tag.name == b"article" && !self.in_main) {
            (self.depth, self.in_main) = (0, !tag.is_end && tag.name != b"body");
            return false;
        }
        if self.depth > 0 && self.implies_end(tag) {
            self.depth = 0;
        }
        if self.depth > 0 {
            self.inner = if tag.is_end {
                self.inner.saturating_sub(1)
            } else {
                self.inner + usize::from(!is_void(tag))
            };
            self.in_link = if tag.name == b"a" { !tag.is_end } else { self.in_link };
            if tag.name == b"h1"
                && !self.is_hidden
                && matches!(&self.skipped[..], b"header" | b"div")
                && !self.in_main
            {
                self.depth = 0;
                return false;
            }
            if tag.name == self.skipped {
                self.depth = if tag.is_end { self.depth - 1 } else { self.depth + 1 };
            }
            return true;
        }
        self.is_hidden = !tag.is_end && tag.name != b"html" && is_hidden(tag);
        if tag.is_end || is_void(tag) || !(self.is_hidden || self.starts_furniture(tag)) {
            return self.is_hidden;
        }
        tag.name.clone_into(&mut self.skipped);
        (self.depth, self.inner, self.in_link) = (1, 0, false);
        // The label of a drawing stands for it.
        self.is_hidden || tag.name != b"svg"
    }

    #[inline]
    fn starts_furniture(&self, tag: Tag) -> bool {
        match tag.name {
            b"nav" | b"svg" | b"noscript" | b"template" | b"select" | b"dialog" | b"iframe" => true,
            b"header" | b"footer" | b"aside" | b"button" if !self.in_main => true,
            b"div" | b"ul" | b"ol" | b"form" | b"aside" | b"footer" => {
                tag.attributes().any(|attribute| match attribute {
                    (b"class", value) => names_furniture(value),
                    // Within the text, an id is made from a heading's words.
                    (b"id", value) => !self.in_main && names_furniture(value),
                    (b"role", role) => {
                        matches!(role, b"navigation" | b"banner" | b"contentinfo" | b"search" | b"dialog")
                    }
                    (name, value) => name == b"aria-hidden" && value == b"true",
                })
            }
            _ => false,
        }
    }
}
