//! Where each API keeps what was said, tool calls and their results.
//!
//! All is borrowed from the body. Fields are read as raw JSON: an odd value in a later turn must not
//! change how the earlier turns are read.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::api::Api;

pub type Field<'a> = Option<&'a RawValue>;

/// The steps in order, or `None` if `body` is no request of `api`.
pub fn steps(api: Api, body: &str) -> Option<Vec<Step<'_>>> {
    Some(match api {
        Api::Messages => serde_json::from_str::<Conversation<Message>>(body).ok()?.messages.0,
        Api::Chat => serde_json::from_str::<Conversation<ChatMessage>>(body).ok()?.messages.0,
        Api::Responses => serde_json::from_str::<ResponsesRequest>(body).ok()?.input.0,
    })
}

/// The texts in the content of a message or a result, as JSON strings.
pub fn strings_in(content: &str) -> Vec<&str> {
    if content.starts_with('"') {
        return vec![content];
    }
    serde_json::from_str::<List<Part, _>>(content).map_or_else(|_| Vec::new(), |parts| parts.0)
}

/// The exit status that the Responses API gives beside `json`, one of the texts in `content`.
pub fn exit_status(content: &str, json: &str) -> Option<i32> {
    // The error for a string would quote all of it.
    let parts: Vec<Part> = serde_json::from_str(content.starts_with('[').then_some(content)?).ok()?;
    let has_text =
        |part: &&Part| [part.stdout, part.stderr].iter().any(|text| std::ptr::eq(json_of(*text), json));
    json_of(member(parts.iter().find(has_text)?.outcome).exit_code).parse().ok()
}

pub fn json_of(field: Field<'_>) -> &str {
    field.map_or("", RawValue::get)
}

/// A string that is written without escapes, as the names of types, roles and tools are.
pub fn word(field: Field<'_>) -> &str {
    json_of(field).strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or_default()
}

pub enum Step<'a> {
    /// A text from the user's side, as a JSON string.
    Asked(&'a str),
    /// One from the model.
    Said(&'a str),
    Call(RawCall<'a>),
    Result(RawResult<'a>),
}

#[derive(Default)]
pub struct RawCall<'a> {
    pub id: Field<'a>,
    pub name: Field<'a>,
    pub arguments: Field<'a>,
    /// It is the API's own shell tool, which has no name.
    pub is_shell: bool,
    /// The model's script parses the result, or the provider ran the call and has shown it to the model.
    pub passes_whole: bool,
}

pub struct RawResult<'a> {
    pub id: Field<'a>,
    pub content: &'a str,
    pub is_error: bool,
    pub is_for_script: bool,
}

/// What we read of any small object.
#[derive(Default, Deserialize)]
#[serde(bound = "'de: 'a")]
struct Member<'a> {
    r#type: Field<'a>,
    exit_code: Field<'a>,
}

fn member(field: Field<'_>) -> Member<'_> {
    field.and_then(|json| serde_json::from_str(json.get()).ok()).unwrap_or_default()
}

fn is_script(caller: Field) -> bool {
    !matches!(word(member(caller).r#type), "" | "direct")
}

fn spoken<'a>(role: Field, json: &'a str) -> Option<Step<'a>> {
    match word(role) {
        "user" => Some(Step::Asked(json)),
        "assistant" => Some(Step::Said(json)),
        _ => None,
    }
}

fn add_texts<'a>(role: Field, content: Field<'a>, steps: &mut Vec<Step<'a>>) {
    if spoken(role, "").is_some() {
        steps.extend(strings_in(json_of(content)).into_iter().filter_map(|json| spoken(role, json)));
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
#[serde(bound = "'de: 'a")]
struct Message<'a> {
    role: Field<'a>,
    content: Field<'a>,
}

impl<'a> Element<Step<'a>> for Message<'a> {
    fn add_to(self, steps: &mut Vec<Step<'a>>) {
        let content = json_of(self.content);
        if content.starts_with('"') {
            return steps.extend(spoken(self.role, content));
        }
        let blocks = serde_json::from_str::<List<Block, _>>(content).unwrap_or_default();
        steps.extend(blocks.0.into_iter().filter_map(|step| match step {
            Step::Said(json) => spoken(self.role, json),
            other => Some(other),
        }));
    }
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct Block<'a> {
    r#type: Field<'a>,
    text: Field<'a>,
    id: Field<'a>,
    name: Field<'a>,
    input: Field<'a>,
    caller: Field<'a>,
    tool_use_id: Field<'a>,
    content: Field<'a>,
    is_error: Field<'a>,
    status: Field<'a>,
}

impl<'a> Element<Step<'a>> for Block<'a> {
    fn add_to(self, steps: &mut Vec<Step<'a>>) {
        let is_for_script = is_script(self.caller);
        steps.push(match word(self.r#type) {
            "text" => Step::Said(json_of(self.text)),
            "tool_use" => Step::Call(RawCall {
                id: self.id,
                name: self.name,
                arguments: self.input,
                is_shell: false,
                passes_whole: is_for_script,
            }),
            "tool_result" => Step::Result(RawResult {
                id: self.tool_use_id,
                content: json_of(self.content),
                is_error: json_of(self.is_error) == "true" || word(self.status) == "failed",
                is_for_script,
            }),
            _ => return,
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
        add_texts(self.role, self.content, steps);
        steps.extend(self.tool_calls.0);
        if word(self.role) == "tool" {
            let (id, content) = (self.tool_call_id, json_of(self.content));
            steps.push(Step::Result(RawResult { id, content, is_error: false, is_for_script: false }));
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
        steps.extend(self.function.or(self.custom).map(|tool| tool.as_call(self.id)));
    }
}

/// An item of Responses. Chat Completions describes a call with the same fields.
#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct Item<'a> {
    r#type: Field<'a>,
    role: Field<'a>,
    content: Field<'a>,
    id: Field<'a>,
    call_id: Field<'a>,
    name: Field<'a>,
    arguments: Field<'a>,
    input: Field<'a>,
    action: Field<'a>,
    caller: Field<'a>,
    environment: Field<'a>,
    output: Field<'a>,
    status: Field<'a>,
}

impl<'a> Item<'a> {
    fn as_call(&self, id: Field<'a>) -> Step<'a> {
        Step::Call(RawCall {
            id,
            name: self.name,
            arguments: self.arguments.or(self.input).or(self.action),
            is_shell: word(self.r#type).ends_with("shell_call"),
            passes_whole: is_script(self.caller)
                || word(member(self.environment).r#type).starts_with("container"),
        })
    }
}

impl<'a> Element<Step<'a>> for Item<'a> {
    fn add_to(self, steps: &mut Vec<Step<'a>>) {
        const CALLS: [&str; 4] = ["function_call", "custom_tool_call", "shell_call", "local_shell_call"];
        let kind = word(self.r#type);
        if CALLS.contains(&kind) {
            steps.push(self.as_call(self.call_id));
        } else if kind.strip_suffix("_output").is_some_and(|call| CALLS.contains(&call)) {
            steps.push(Step::Result(RawResult {
                // The output of `local_shell` gives its call's id as its own.
                id: self.call_id.or(self.id),
                content: json_of(self.output),
                is_error: word(self.status) == "failed",
                is_for_script: is_script(self.caller),
            }));
        } else {
            add_texts(self.role, self.content, steps);
        }
    }
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct Part<'a> {
    r#type: Field<'a>,
    text: Field<'a>,
    stdout: Field<'a>,
    stderr: Field<'a>,
    outcome: Field<'a>,
}

impl<'a> Element<&'a str> for Part<'a> {
    fn add_to(self, strings: &mut Vec<&'a str>) {
        let mut texts = match word(self.r#type) {
            "text" | "input_text" | "output_text" => [self.text, None],
            "" => [self.stdout, self.stderr],
            _ => return,
        }
        .map(json_of);
        // Edits are made in the order of the body.
        texts.sort_by_key(|json| json.as_ptr());
        strings.extend(texts.into_iter().filter(|json| json.starts_with('"')));
    }
}
