//! Where each API keeps tool calls and their results.
//!
//! One pass borrows from the body and keeps only calls and results, so memory stays in proportion
//! to them. Fields are read as raw JSON: an odd value in a later turn must not change how the
//! earlier turns are read.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Api;

pub type Field<'a> = Option<&'a RawValue>;

/// The calls and results in order, or `None` if `body` is no request of `api`.
pub fn steps(api: Api, body: &str) -> Option<Vec<Step<'_>>> {
    Some(match api {
        Api::Messages => serde_json::from_str::<Conversation<Message>>(body).ok()?.messages.0,
        Api::Chat => serde_json::from_str::<Conversation<ChatMessage>>(body).ok()?.messages.0,
        Api::Responses => serde_json::from_str::<ResponsesRequest>(body).ok()?.input.0,
    })
}

/// The texts in the content of a result, as JSON strings.
pub fn strings_in(content: &str) -> Vec<&str> {
    if content.starts_with('"') {
        return vec![content];
    }
    serde_json::from_str::<List<Part, _>>(content).map_or_else(|_| Vec::new(), |parts| parts.0)
}

pub fn json_of(field: Field<'_>) -> &str {
    field.map_or("", RawValue::get)
}

/// A string that is written without escapes, as the names of types, roles and tools are.
pub fn word(field: Field<'_>) -> &str {
    json_of(field).strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or_default()
}

pub enum Step<'a> {
    Call { id: &'a RawValue, name: Field<'a>, arguments: Field<'a> },
    Result { id: &'a RawValue, content: &'a RawValue, is_error: bool },
}

impl<'a> Step<'a> {
    fn call(id: Field<'a>, name: Field<'a>, arguments: Field<'a>) -> Option<Self> {
        Some(Self::Call { id: id?, name, arguments })
    }

    fn result(id: Field<'a>, content: Field<'a>, is_error: Field) -> Option<Self> {
        Some(Self::Result { id: id?, content: content?, is_error: json_of(is_error) == "true" })
    }
}

/// An element of a JSON array, of which only some parts are of interest.
trait Element<Found> {
    fn add_to(self, found: &mut Vec<Found>);
}

/// What was found in an array of `E`. A string or null in its place holds nothing.
struct List<E, Found>(Vec<Found>, PhantomData<E>);

impl<E, Found> Default for List<E, Found> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<'de, E: Deserialize<'de> + Element<Found>, Found> Deserialize<'de> for List<E, Found> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_option(Self::default())
    }
}

impl<'de, E: Deserialize<'de> + Element<Found>, Found> Visitor<'de> for List<E, Found> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array or a string")
    }

    fn visit_none<Error>(self) -> Result<Self, Error> {
        Ok(self)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self, D::Error> {
        // As bytes, serde_json takes an array or any string, even one with half a surrogate pair.
        deserializer.deserialize_bytes(self)
    }

    fn visit_bytes<Error>(self, _: &[u8]) -> Result<Self, Error> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<Self, A::Error> {
        while let Some(element) = elements.next_element::<E>()? {
            element.add_to(&mut self.0);
        }
        Ok(self)
    }
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a, M: Deserialize<'de> + Element<Step<'a>>")]
struct Conversation<'a, M> {
    messages: List<M, Step<'a>>,
}

#[derive(Deserialize)]
struct ResponsesRequest<'a> {
    #[serde(borrow)]
    input: List<Item<'a>, Step<'a>>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: List<Block<'a>, Step<'a>>,
}

impl<'a> Element<Step<'a>> for Message<'a> {
    fn add_to(self, steps: &mut Vec<Step<'a>>) {
        steps.extend(self.content.0);
    }
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct Block<'a> {
    r#type: Field<'a>,
    id: Field<'a>,
    name: Field<'a>,
    input: Field<'a>,
    tool_use_id: Field<'a>,
    content: Field<'a>,
    is_error: Field<'a>,
}

impl<'a> Element<Step<'a>> for Block<'a> {
    fn add_to(self, steps: &mut Vec<Step<'a>>) {
        steps.extend(match word(self.r#type) {
            "tool_use" => Step::call(self.id, self.name, self.input),
            "tool_result" => Step::result(self.tool_use_id, self.content, self.is_error),
            _ => None,
        });
    }
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct ChatMessage<'a> {
    role: Field<'a>,
    content: Field<'a>,
    tool_call_id: Field<'a>,
    tool_calls: List<ChatCall<'a>, Step<'a>>,
}

impl<'a> Element<Step<'a>> for ChatMessage<'a> {
    fn add_to(self, steps: &mut Vec<Step<'a>>) {
        steps.extend(self.tool_calls.0);
        if word(self.role) == "tool" {
            steps.extend(Step::result(self.tool_call_id, self.content, None));
        }
    }
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct ChatCall<'a> {
    id: Field<'a>,
    function: Option<Item<'a>>,
    custom: Option<Item<'a>>,
}

impl<'a> Element<Step<'a>> for ChatCall<'a> {
    fn add_to(self, steps: &mut Vec<Step<'a>>) {
        steps.extend(self.function.or(self.custom).and_then(|tool| tool.as_call(self.id)));
    }
}

/// An item of Responses. Chat Completions describes a call with the same fields.
#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct Item<'a> {
    r#type: Field<'a>,
    call_id: Field<'a>,
    name: Field<'a>,
    arguments: Field<'a>,
    input: Field<'a>,
    action: Field<'a>,
    output: Field<'a>,
}

impl<'a> Item<'a> {
    fn as_call(&self, id: Field<'a>) -> Option<Step<'a>> {
        Step::call(id, self.name, self.arguments.or(self.input).or(self.action))
    }
}

impl<'a> Element<Step<'a>> for Item<'a> {
    fn add_to(self, steps: &mut Vec<Step<'a>>) {
        steps.extend(match word(self.r#type) {
            "function_call" | "custom_tool_call" | "local_shell_call" => self.as_call(self.call_id),
            "function_call_output" | "custom_tool_call_output" => {
                Step::result(self.call_id, self.output, None)
            }
            _ => None,
        });
    }
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct Part<'a> {
    r#type: Field<'a>,
    text: Field<'a>,
}

impl<'a> Element<&'a str> for Part<'a> {
    fn add_to(self, strings: &mut Vec<&'a str>) {
        let json = json_of(self.text);
        if json.starts_with('"') && matches!(word(self.r#type), "text" | "input_text") {
            strings.push(json);
        }
    }
}
