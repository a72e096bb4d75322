#![no_main]

use headroom::app::classify::Class;

libfuzzer_sys::fuzz_target!(|line: &str| {
    let label = Class::of_command_line(line).label;
    assert!(label.split(' ').count() <= 3 && !label.contains(char::is_control), "{label:?}");

    let words: Vec<&str> = ["git", "commit", "-m"].into_iter().chain(line.split('\0')).collect();
    assert_eq!(Class::of_argv(&words).label, "git commit", "an argument reached the label");
});
