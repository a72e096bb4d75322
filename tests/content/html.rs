//! Pages as Markdown.

use super::*;

fn page(body: &str) -> String {
    let script = "if (a < b) { write('</div><p>scripted') }\n".repeat(60);
    let menu = lines(40, |n| format!("<li><a href=\"/{n}\">menu</a>"));
    format!(
        "<!DOCTYPE html><HTML><head><script>{script}</script><style>p {{ top: 0 }}</style></head>\n<body class=\"sidebar-open\"><nav><ul>{menu}</ul></nav><!-- <p>comment -->\n<main>{body}</main><footer>legal</footer></body></html>\n"
    )
}

#[test]
fn only_the_pages_own_text_stays() {
    let body = "<h2 title='a > b'>Fees &amp; limits<a href=#fees>¶</a></h2><p>Up to\n <b>5&nbsp;kg</b>, 1 < 2 &euro;, see <a href=\"https://example.com/x\">the <code>rates</code></a>.\
        <ol><li><p>Weigh<ul><li>twice</ul><li>Pay</ol><pre><span>if</span> x:\n    pay()</pre>\
        <table><tr><th>Zone<th>Fee<tr><td><p>EU<td>4</table>";
    let output = shrunk(&page(body));
    let text: Vec<&str> = output.lines().filter(|line| !headroom::is_marker(line.as_bytes())).collect();
    let wanted = "## Fees & limits\nUp to 5 kg, 1 < 2 €, see [the `rates`](https://example.com/x).\n1. Weigh\n  - twice\n2. Pay\n```\nif x:\n    pay()\n```\n|Zone|Fee|\n|-|-|\n|EU|4|";
    assert_eq!(text.join("\n"), wanted);
}

#[test]
fn a_long_page_keeps_its_headings_and_a_later_error() {
    let body = lines(50, |n| {
        format!("<h2>Part {}</h2>\n{}", word(n), "<p>Some words that fill the part.</p>\n".repeat(400))
    });
    let output = shrunk(&(page(&body) + "curl: (18) transfer closed with outstanding read data remaining\n"));
    assert_eq!(output.matches("## Part").count(), 50);
    assert_holds(&output, &["curl: (18) transfer closed"]);
}

#[test]
fn markup_that_changes_a_number_is_not_dropped() {
    let body = "<p>10<sup>3</sup> cost <del>10</del><ins>8</ins></p><ol start=5><li>fifth</ol>";
    let page =
        format!("<!doctype html><html><style>{}</style><body>{body}</body></html>", "a{} ".repeat(900));
    assert_holds(&shrunk(&page), &["10^3 cost ~~10~~8", "5. fifth"]);
}

#[test]
fn cells_stay_in_their_columns() {
    let body = "<table><tr><th>Plan<th>Login<th>Fee<tr><td rowspan=2>Team<td><img alt=yes src=y.png><td rowspan=2>4<tr><td>a|b\
        <tr><td colspan=2>Custom<td><svg aria-label=\"ask\"><path/></svg></table>";
    assert_holds(&shrunk(&page(body)), &["|Team|![yes]|4|\n|Team|a\\|b|4|\n|Custom|Custom|![ask]|\n"]);
}

#[test]
fn controls_keep_their_state_and_powers_their_extent() {
    let body = "<ul><li><input type=checkbox checked> paid<li><input type=checkbox> sent</ul>\
        <p><label>Town</label><input value=Oslo><input type=password value=sesame> 2<sup>n+1</sup><h3><button>Why?</button></h3>";
    assert_holds(&shrunk(&page(body)), &["- [x] paid\n- [ ] sent\nTown [Oslo] 2^(n+1)\n### Why?\n"]);
}

#[test]
fn hidden_text_is_not_shown_as_if_it_were_visible() {
    let body = "<p hidden>Payment <b>failed</b><p>Paid<div style=\"display: none\"><div>Declined</div>too</div>\
        <ul><li hidden>draft<li>final<li hidden>draft</ul><div role=tabpanel hidden>Other tab</div>";
    assert_holds(&shrunk(&page(body)), &["]\nPaid\n- final\nOther tab\n["]);
}

#[test]
fn an_error_in_the_footer_stays() {
    assert_holds(&shrunk(&page("Sorry").replace("legal", "Error id 7f3")), &["Sorry\nError id 7f3\n"]);
}
