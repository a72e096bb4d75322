//! Edits the `plugin` list in OpenCode's `tui.json`, and keeps the comments and layout of the rest.

use anyhow::{Context, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstNode, CstRootNode};

const KEY: &str = "plugin";
const BOM: char = '\u{feff}';

pub fn with(settings: &str, plugin: &str) -> Result<String> {
    edit(settings, |root| {
        let object = root.object_value_or_create().context("it is not a JSON object")?;
        let list = object.array_value_or_create(KEY).context("its `plugin` is not a list")?;
        if !list.elements().iter().any(|entry| names(entry, plugin)) {
            list.append(plugin.into());
        }
        Ok(())
    })
}

/// A list that is left with no entry or comment goes too, unless `keeps_list`.
pub fn without(settings: &str, plugin: &str, keeps_list: bool) -> Result<String> {
    edit(settings, |root| {
        let Some(property) = root.object_value().and_then(|object| object.get(KEY)) else { return Ok(()) };
        let Some(list) = property.array_value() else { return Ok(()) };
        list.elements().into_iter().filter(|entry| names(entry, plugin)).for_each(CstNode::remove);
        if !keeps_list && list.elements().is_empty() && !list.children().iter().any(CstNode::is_comment) {
            property.remove();
        }
        Ok(())
    })
}

pub fn is_in(settings: &str) -> bool {
    edit(settings, |root| root.object_value().and_then(|object| object.get(KEY)).map(drop).context("no list"))
        .is_ok()
}

fn edit(settings: &str, change: impl FnOnce(&CstRootNode) -> Result<()>) -> Result<String> {
    // OpenCode takes comments and trailing commas, and nothing else beyond JSON.
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        ..ParseOptions::default()
    };
    let json = settings.trim_start_matches(BOM);
    let root = CstRootNode::parse(json, &options)?;
    change(&root)?;
    Ok(format!("{}{root}", &settings[..settings.len() - json.len()]))
}

fn names(entry: &CstNode, plugin: &str) -> bool {
    entry.as_string_lit().and_then(|text| text.decoded_value().ok()).is_some_and(|text| text == plugin)
}
