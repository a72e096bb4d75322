//! `git blame` and `git log --stat` get cheaper and lose nothing.

use super::*;

#[test]
fn blame_expands_to_its_input() {
    let input: String = source(6)
        .lines()
        .zip(1..)
        .map(|(text, n)| format!("9fceb02{0} (dev {0} 2026-03-04 10:15:00 +0000 {n:3}) {text}\n", n / 7 % 3))
        .collect();
    let output = shrunk(&input);
    assert!(percent_saved(&input, &output) > 40 && output.contains("nothing left out"), "{output}");
    let mut commit = "";
    let shown: Vec<&str> = output.lines().filter(|line| !headroom::is_marker(line.as_bytes())).collect();
    assert_eq!(shown.len(), input.lines().count());
    for (shown, line) in shown.into_iter().zip(input.lines()) {
        commit = shown.split_once("+0000").map_or(commit, |(commit, _)| commit);
        assert!(line.starts_with(commit) && line.ends_with(shown), "{shown}");
    }
}

#[test]
fn the_files_of_a_commit_state_their_directory_once() {
    let commit = |n: usize| {
        let files =
            lines(9, |file| format!(" services/billing/src/{:<14} | {file:>3} ++-", word(n + file) + ".rs"));
        format!(
            "commit {n:040x}\nAuthor: dev\nDate:   Wed Mar 4\n\n    Mend a | b\n\n{files} 9 files changed\n"
        )
    };
    let input = lines(30, commit);
    let output = shrunk(&input);
    assert!(percent_saved(&input, &output) > 20 && output.matches(" ++-").count() == 270, "{output}");
    assert_holds(
        &output,
        &["    Mend a | b\n services/billing/src/{ba.rs | 0 ++-, ce.rs | 1 ++-, ", "nothing left out"],
    );
}
