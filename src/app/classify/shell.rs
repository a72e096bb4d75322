//! Splits a line of shell into pipelines of words, in one pass. It knows quotes, operators, comments
//! and here-documents. A command substitution stays within its word, as its output is not shown.

use std::iter::Peekable;
use std::mem;
use std::str::Chars;

/// The words of each command in a pipeline.
pub type Pipeline = Vec<Vec<String>>;

/// The rest of a longer script is not looked at.
const MAX_WORDS: usize = 20_000;

pub fn split(line: &str) -> Vec<Pipeline> {
    let mut splitter = Splitter::default();
    let mut rest = line.chars().peekable();
    while let Some(character) = rest.next().filter(|_| splitter.words_seen < MAX_WORDS) {
        splitter.take(character, &mut rest);
    }
    splitter.end_pipeline();
    splitter.pipelines
}

/// The scripts of the outermost command substitutions in `word`.
pub fn substitutions(word: &str) -> Vec<String> {
    let (mut rest, mut scripts) = (word.chars().peekable(), Vec::new());
    while let Some(character) = rest.next().filter(|_| scripts.len() < MAX_WORDS) {
        if character == '`' {
            scripts.push(rest.by_ref().take_while(|&next| next != '`').collect());
        } else if character == '$' && rest.peek() == Some(&'(') {
            let mut script = String::new();
            copy_parenthesised(&mut rest, &mut script);
            // `$(<file)` is short for `$(cat file)`.
            scripts.push(script.strip_prefix("(<").map(|file| format!("(cat {file}")).unwrap_or(script));
        }
    }
    scripts
}

/// What the next word is for.
#[derive(Default)]
enum Role {
    #[default]
    Argument,
    OutputTarget,
    HereDelimiter,
}

#[derive(Default)]
struct Splitter {
    pipelines: Vec<Pipeline>,
    stages: Pipeline,
    words: Vec<String>,
    word: Option<String>,
    role: Role,
    here_delimiters: Vec<String>,
    words_seen: usize,
}

impl Splitter {
    fn take(&mut self, character: char, rest: &mut Peekable<Chars>) {
        match character {
            ' ' | '\t' | '\r' => self.end_word(),
            '\n' => {
                self.end_word();
                // A pipeline goes on after a line that ends in `|`.
                if !self.words.is_empty() {
                    self.end_pipeline();
                }
                self.skip_here_documents(rest);
            }
            '#' if self.word.is_none() => while rest.next_if(|&next| next != '\n').is_some() {},
            '\\' => match rest.next() {
                Some('\n') | None => {}
                Some(escaped) => self.word().push(escaped),
            },
            '`' => {
                let script: String = rest.take_while(|&next| next != '`').collect();
                self.word().push_str(&format!("$({script})"));
            }
            '\'' => self.word().extend(rest.take_while(|&next| next != character)),
            '"' => copy_double_quoted(rest, self.word()),
            // The items of `name=(a b)` are no command either.
            '$' | '<' | '>' | '=' if rest.peek() == Some(&'(') => {
                self.word().push(character);
                copy_parenthesised(rest, self.word());
            }
            '<' | '>' => self.redirect(character, rest),
            '&' if rest.peek() == Some(&'>') => self.end_word(),
            '|' if rest.next_if_eq(&'|').is_none() => {
                rest.next_if_eq(&'&');
                self.end_stage();
            }
            '|' | '&' | ';' | '(' | ')' => self.end_pipeline(),
            _ => self.word().push(character),
        }
    }

    fn word(&mut self) -> &mut String {
        self.word.get_or_insert_default()
    }

    fn redirect(&mut self, direction: char, rest: &mut Peekable<Chars>) {
        self.word.take_if(|descriptor| descriptor.bytes().all(|byte| byte.is_ascii_digit()));
        self.end_word();
        let mut operator = String::from(direction);
        operator.extend(std::iter::from_fn(|| rest.next_if(|next| "<>&|-".contains(*next))));
        self.role = match operator.as_str() {
            // The file that is read counts as an argument, since it may be a secret one.
            "<" | ">&-" | "<&-" => Role::Argument,
            "<<" | "<<-" => Role::HereDelimiter,
            _ => Role::OutputTarget,
        };
    }

    fn skip_here_documents(&mut self, rest: &mut Peekable<Chars>) {
        for delimiter in mem::take(&mut self.here_delimiters) {
            while rest.peek().is_some()
                && rest.take_while(|&next| next != '\n').collect::<String>().trim() != delimiter
            {}
        }
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        self.words_seen += 1;
        match mem::take(&mut self.role) {
            Role::Argument => self.words.push(word),
            Role::HereDelimiter => self.here_delimiters.push(word),
            Role::OutputTarget => {}
        }
    }

    fn end_stage(&mut self) {
        self.end_word();
        if !self.words.is_empty() {
            self.stages.push(mem::take(&mut self.words));
        }
    }

    fn end_pipeline(&mut self) {
        self.end_stage();
        if !self.stages.is_empty() {
            self.pipelines.push(mem::take(&mut self.stages));
        }
    }
}

fn copy_double_quoted(rest: &mut Peekable<Chars>, word: &mut String) {
    while let Some(character) = rest.next().filter(|&character| character != '"') {
        match character {
            '\\' => word.push(rest.next_if(|next| "\"\\$`".contains(*next)).unwrap_or('\\')),
            '$' if rest.peek() == Some(&'(') => {
                word.push(character);
                copy_parenthesised(rest, word);
            }
            _ => word.push(character),
        }
    }
}

fn copy_parenthesised(rest: &mut Peekable<Chars>, word: &mut String) {
    let mut depth = 0_usize;
    for character in rest {
        word.push(character);
        match character {
            '(' => depth += 1,
            ')' if depth == 1 => return,
            ')' => depth -= 1,
            _ => {}
        }
    }
}
