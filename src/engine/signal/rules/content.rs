//! The wording that tells kinds of content apart, and that reports trouble in a table or a record.

/// How a file that someone wrote begins, and no tool's output does.
#[rustfmt::skip]
pub(crate) const FILE_OPENINGS: &[&str] = &[
    "#!", "# ", "//", "/*", "<?", "<!", "\"\"\"", "\" ", "-- ", "; ", ";;", "dnl ", ".. ", ".\\\"", ".TH ",
    "=head", "=pod", "=encoding", "Help on ", "#include", "#if", "#pragma",
    "import ", "from ", "package ", "use ", "using ", "'use ", "\"use ",
];

/// A logger's levels.
pub(crate) const LEVELS: &[&str] = &["INFO", "DEBUG", "TRACE", "WARN", "WARNING", "ERROR", "FATAL", "NOTICE"];

/// Starts of lines that only a running program writes.
pub(crate) const LOGGED_STARTS: &[&str] =
    &["npm ERR", "npm WARN", "npm warn", "npm error", "npm http", "npm notice", "E   "];

/// Lines that open and close a box around a diagnostic.
pub(crate) const DIAGNOSTIC_FRAMES: &[&str] = &["╷", "╵"];

/// How curl's meter and its trace begin, and how the trace notes a body.
pub(crate) const TRANSFER_OPENINGS: &[&str] = &["  % Total ", "*   Trying ", "* Host "];
pub(crate) const TRANSFER_NOTE: &str = " bytes data]";

/// What search tools say among their hits.
pub(crate) const SEARCH_NOTES: &[&str] = &["grep: ", "rg: ", "Binary file ", "Found "];

/// Words that start a declaration in a common language.
#[rustfmt::skip]
#[inline]
pub(crate) fn declares(word: &[u8]) -> bool {
    matches!(
        word,
        b"fn" | b"pub" | b"impl" | b"trait" | b"mod" | b"struct" | b"enum" | b"union" | b"macro_rules"
            | b"def" | b"class" | b"async" | b"func" | b"fun" | b"function" | b"sub" | b"proc" | b"type"
            | b"interface" | b"module" | b"namespace" | b"object" | b"record" | b"protocol" | b"extension"
            | b"public" | b"private" | b"protected" | b"internal" | b"static" | b"abstract" | b"override"
            | b"export" | b"typedef" | b"defmodule" | b"defp" | b"CREATE" | b"ALTER"
    )
}

/// Words that start a statement which names nothing.
#[rustfmt::skip]
#[inline]
pub(crate) fn steers(word: &[u8]) -> bool {
    matches!(
        word,
        b"if" | b"else" | b"elif" | b"elsif" | b"unless" | b"for" | b"foreach" | b"while" | b"do" | b"loop"
            | b"switch" | b"match" | b"case" | b"try" | b"catch" | b"except" | b"finally" | b"with"
            | b"return" | b"where" | b"import" | b"from" | b"use"
    )
}

/// Words that start a common statement.
pub(crate) const STATEMENTS: &[&str] = &["import", "from", "return", "raise", "assert", "if", "for"];

/// Statements of one word.
pub(crate) const LONE_STATEMENTS: &[&str] = &["end", "fi", "done", "else", "else:", "try:", "esac", "endif"];

/// Functions whose first argument names a test.
pub(crate) const TEST_BLOCKS: &[&str] = &["describe", "it", "test", "context"];

/// Ends and parts of the paths of files that a tool writes.
#[rustfmt::skip]
pub(crate) const GENERATED_ENDINGS: &[&str] = &[
    ".lock", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl", ".lockfile", "shrinkwrap.json", "go.sum",
    ".min.js", ".min.css", ".map", ".pb.go", "_pb2.py", ".g.dart",
];
pub(crate) const GENERATED_PARTS: &[&str] =
    &["/node_modules/", "/dist/", "/generated/", ".generated.", "_generated."];

/// What a column or a key holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Plain,
    /// Says which record this is.
    Name,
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

/// The role of a column by its name, in lower case and without punctuation.
#[rustfmt::skip]
pub(crate) fn role(name: &[u8]) -> Role {
    match name {
        b"name" | b"id" | b"title" | b"author" | b"package" | b"host" | b"hostname" => Role::Name,
        b"level" | b"lvl" | b"loglevel" | b"levelname" | b"severity" => Role::Level,
        b"status" | b"statuscode" | b"httpstatus" | b"state" | b"result" | b"outcome" | b"conclusion" => Role::Status,
        b"err" | b"error" | b"errors" | b"errormessage" | b"lasterror" | b"exception" | b"stack" | b"stacktrace"
        | b"traceback" | b"failed" | b"failure" | b"failures" | b"failuremessages" | b"exitcode" | b"iserror" => Role::Fault,
        b"ok" | b"success" | b"passed" | b"healthy" => Role::Success,
        b"msg" | b"message" | b"event" | b"log" | b"output" | b"reason" | b"note" | b"detail" => Role::Message,
        _ => Role::Plain,
    }
}

/// What a whole cell may say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Answer {
    No,
    Warning,
    Error,
}

/// The meaning of a cell, in lower case and without punctuation.
#[rustfmt::skip]
pub(crate) fn answer(cell: &[u8]) -> Option<Answer> {
    match cell {
        b"0" | b"null" | b"none" | b"nil" | b"false" | b"no" | b"off" | b"ignore" => Some(Answer::No),
        b"warn" | b"warning" => Some(Answer::Warning),
        b"error" | b"err" | b"errored" | b"fatal" | b"fail" | b"failed" | b"failure" | b"critical" | b"crit"
        | b"panic" | b"severe" | b"emerg" | b"unhealthy" | b"crashloopbackoff" | b"oomkilled" => Some(Answer::Error),
        _ => None,
    }
}
