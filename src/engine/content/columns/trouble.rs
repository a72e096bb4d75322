//! Whether a cell reports trouble, judged by its value and the name of its column.

use crate::engine::signal::{Kind, classify};

/// Only the start of a long message is judged.
const MESSAGE_BYTES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trouble {
    None,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Plain,
    /// A logger's level, which pino and bunyan give as a number.
    Level,
    /// May hold an HTTP status.
    Status,
    /// Empty, zero or false while all is well.
    Fault,
    /// True while all is well.
    Success,
    Message,
}

/// The letters of a short `text` in lower case, so that `exit_code` and `ExitCode` are one name.
fn folded<'b>(text: &[u8], buffer: &'b mut [u8; 24]) -> &'b [u8] {
    let mut length = 0;
    for byte in text.iter().filter(|byte| text.len() <= 24 && byte.is_ascii_alphanumeric()) {
        buffer[length] = byte.to_ascii_lowercase();
        length += 1;
    }
    &buffer[..length]
}

impl Role {
    pub(super) fn of(name: &[u8]) -> Self {
        match folded(name, &mut [0; 24]) {
            b"level" | b"lvl" | b"loglevel" | b"levelname" | b"severity" => Self::Level,
            b"status" | b"statuscode" | b"httpstatus" | b"state" | b"result" | b"outcome" | b"conclusion" => {
                Self::Status
            }
            b"err" | b"error" | b"errors" | b"errormessage" | b"exception" | b"stack" | b"stacktrace"
            | b"traceback" | b"failed" | b"failures" | b"failuremessages" | b"exitcode" | b"iserror" => {
                Self::Fault
            }
            b"ok" | b"success" | b"passed" | b"healthy" => Self::Success,
            b"msg" | b"message" | b"event" | b"log" | b"output" | b"reason" | b"note" | b"detail" => {
                Self::Message
            }
            _ => Self::Plain,
        }
    }

    pub(super) fn judge(self, value: &[u8]) -> Trouble {
        match (self, folded(value, &mut [0; 24])) {
            (Self::Fault, b"0" | b"null" | b"none" | b"nil" | b"false" | b"no" | b"off" | b"ignore") => {
                Trouble::None
            }
            (Self::Fault, word) if !word.is_empty() || value.len() > 24 => Trouble::Error,
            (Self::Success, b"false" | b"no")
            | (Self::Level, [b'5' | b'6', b'0'])
            | (Self::Status, [b'5', b'0'..=b'9', b'0'..=b'9'])
            | (
                _,
                b"error" | b"err" | b"errored" | b"fatal" | b"fail" | b"failed" | b"failure" | b"critical"
                | b"crit" | b"panic" | b"severe" | b"emerg" | b"unhealthy" | b"crashloopbackoff"
                | b"oomkilled",
            ) => Trouble::Error,
            (Self::Level, b"40")
            | (Self::Status, [b'4', b'0'..=b'9', b'0'..=b'9'])
            | (_, b"warn" | b"warning") => Trouble::Warning,
            (Self::Message, _) => match classify(&value[..value.len().min(MESSAGE_BYTES)]).kind {
                kind if kind.is_error() => Trouble::Error,
                Kind::Warning => Trouble::Warning,
                _ => Trouble::None,
            },
            _ => Trouble::None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_judged_by_its_column() {
        for (name, value, trouble) in [
            ("level", "50", Trouble::Error),
            ("count", "50", Trouble::None),
            ("statusCode", "503", Trouble::Error),
            ("status", "404", Trouble::Warning),
            ("error", "null", Trouble::None),
            ("error", "", Trouble::None),
            ("error", "no route to the payment gateway", Trouble::Error),
            ("ok", "false", Trouble::Error),
            ("phase", "Failed", Trouble::Error),
            ("description", "error: types for everyone", Trouble::None),
            ("msg", "error: disk is full", Trouble::Error),
        ] {
            assert_eq!(Role::of(name.as_bytes()).judge(value.as_bytes()), trouble, "{name} {value}");
        }
    }
}
