//! Tells the furniture of a page from its own text: navigation, banners, controls and hidden parts.

use super::scan::Tag;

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

impl Furniture {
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
        if self.depth > 0 {
            if tag.name == b"h1" && matches!(&self.skipped[..], b"header" | b"div") && !self.in_main {
                self.depth = 0;
                return false;
            }
            if tag.name == self.skipped {
                self.depth = if tag.is_end { self.depth - 1 } else { self.depth + 1 };
            }
            return true;
        }
        if tag.is_end
            || tag.attributes.ends_with(b"\"/")
            || tag.attributes.ends_with(b" /")
            || !self.starts_furniture(tag)
        {
            return false;
        }
        tag.name.clone_into(&mut self.skipped);
        self.depth = 1;
        true
    }

    #[inline]
    fn starts_furniture(&self, tag: Tag) -> bool {
        match tag.name {
            b"nav" | b"svg" | b"noscript" | b"template" | b"button" | b"select" | b"dialog" | b"iframe" => {
                true
            }
            b"header" | b"footer" | b"aside" if !self.in_main => true,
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
