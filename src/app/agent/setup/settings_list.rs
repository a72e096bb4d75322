//! Edits a list in a host's settings, and keeps the comments and layout of the rest.

use anyhow::{Context, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use crate::app::agent::descriptor::Entry;

const BOM: char = '\u{feff}';

pub fn with(settings: &str, entry: &Entry, value: &Value) -> Result<String> {
    edit(settings, |root| {
        let (name, outer) = entry.keys.split_last().context("the list has no name")?;
        let mut object = root.object_value_or_create().context("it is not a JSON object")?;
        for key in outer {
            object = object
                .object_value_or_create(key)
                .with_context(|| format!("its `{key}` is not an object"))?;
        }
        let list =
            object.array_value_or_create(name).with_context(|| format!("its `{name}` is not a list"))?;
        list.append(input(value));
        Ok(())
    })
}

/// What is left with no element or comment goes too, but for the first `kept_keys` on the way to the list.
pub fn without(settings: &str, entry: &Entry, kept_keys: usize) -> Result<String> {
    edit(settings, |root| {
        own_elements(root, entry).for_each(CstNode::remove);
        for (object, key) in way(root, entry).into_iter().skip(kept_keys).rev() {
            let property = object.get(key).context("it changed while it was read")?;
            let children = property.value().map(|value| value.children()).unwrap_or_default();
            if children.iter().all(|child| child.is_token() || (child.is_trivia() && !child.is_comment())) {
                property.remove();
            }
        }
        Ok(())
    })
}

/// The elements that an install has added, and how many keys on the way to their list exist.
pub fn find(settings: &str, entry: &Entry) -> Result<(Vec<Value>, usize)> {
    let root = parse(settings)?;
    let values = own_elements(&root, entry).filter_map(|element| {
        jsonc_parser::parse_to_serde_value(&element.to_string(), &ParseOptions::default()).ok()
    });
    Ok((values.collect(), way(&root, entry).len()))
}

/// Each key that exists, with the object that has it.
fn way(root: &CstRootNode, entry: &Entry) -> Vec<(CstObject, &'static str)> {
    let mut next = root.object_value();
    let step = |&key| {
        let object = next.take().filter(|object| object.get(key).is_some())?;
        next = object.object_value(key);
        Some((object, key))
    };
    entry.keys.iter().map_while(step).collect()
}

fn own_elements(root: &CstRootNode, entry: &Entry) -> impl Iterator<Item = CstNode> {
    let last_step = way(root, entry).into_iter().nth(entry.keys.len() - 1);
    let list = last_step.and_then(|(object, key)| object.array_value(key));
    let elements = list.as_ref().map(CstArray::elements).unwrap_or_default();
    elements.into_iter().filter(|element| element.to_string().contains(entry.signature))
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}

fn edit(settings: &str, change: impl FnOnce(&CstRootNode) -> Result<()>) -> Result<String> {
    let root = parse(settings)?;
    change(&root)?;
    Ok(format!("{}{root}", &settings[..settings.len() - settings.trim_start_matches(BOM).len()]))
}

fn parse(settings: &str) -> Result<CstRootNode> {
    // Hosts take comments and trailing commas, and nothing else beyond JSON.
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        ..ParseOptions::default()
    };
    Ok(CstRootNode::parse(settings.trim_start_matches(BOM), &options)?)
}
