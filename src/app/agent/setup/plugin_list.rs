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

pub fn without(settings: &str, plugin: &str) -> Result<String> {
    edit(settings, |root| {
        let entries =
            root.object_value().and_then(|object| object.array_value(KEY)).map(|list| list.elements());
        entries.into_iter().flatten().filter(|entry| names(entry, plugin)).for_each(CstNode::remove);
        Ok(())
    })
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
