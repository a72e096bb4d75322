//! Terminal replay, against a plain screen driven by the `vte` parser.

use headroom::Options;
use proptest::prelude::*;

use crate::harness::*;

#[derive(Default)]
struct Screen {
    rows: Vec<Vec<char>>,
    row: usize,
    column: usize,
}

impl Screen {
    fn current(&mut self) -> &mut Vec<char> {
        self.rows.resize(self.rows.len().max(self.row + 1), Vec::new());
        &mut self.rows[self.row]
    }
}

impl vte::Perform for Screen {
    fn print(&mut self, character: char) {
        let column = self.column;
        let row = self.current();
        row.resize(row.len().max(column + 1), ' ');
        row[column] = character;
        self.column += 1;
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' => (self.row, self.column) = (self.row + 1, 0),
            b'\r' => self.column = 0,
            0x08 => self.column = self.column.saturating_sub(1),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, parameters: &vte::Params, _: &[u8], _: bool, action: char) {
        let (number, column) =
            (parameters.iter().next().map_or(0, |values| usize::from(values[0])), self.column);
        match action {
            'A' => self.row = self.row.saturating_sub(number.max(1)),
            'C' => self.column += number.max(1),
            'D' => self.column = column.saturating_sub(number.max(1)),
            'G' => self.column = number.saturating_sub(1),
            'K' => self.current().truncate(if number == 2 { 0 } else { column }),
            _ => {}
        }
    }
}

fn drawing() -> impl Strategy<Value = String> {
    let part = prop_oneof![
        4 => "[xyzé─ ]{1,8}",
        2 => "\n|\r|\x08|\r\n",
        2 => "\x1b\\[[1-3]?[ACDG]|\x1b\\[2?K|\x1b\\[(0|1;31|38;5;2)m|\x1b\\]0;title\x07",
    ];
    prop::collection::vec(part, 1..40).prop_map(|parts| format!("\x1b[?25l{}\n", parts.concat()))
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn stripping_gives_what_a_terminal_shows(input in drawing()) {
        let mut screen = Screen::default();
        vte::Parser::new().advance(&mut screen, input.as_bytes());
        let shown: Vec<String> = screen.rows.iter().map(|row| row.iter().collect::<String>().trim_end().to_owned()).collect();
        let stripped = filtered(&input, &Options { strip_progress: true, ..Options::default() });
        let stripped: Vec<&str> = stripped.lines().map(str::trim_end).collect();
        prop_assert_eq!(stripped.join("\n").trim_end().to_owned(), shown.join("\n").trim_end().to_owned());
    }
}
