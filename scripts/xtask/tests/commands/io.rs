//! The scanner and the printer, as the judge builds them.

use crate::support::Workspace;

/// The scanner takes tokens in batches only while it has plenty of input, which its unit tests always do.
#[test]
fn inputs_of_every_length_are_echoed_whichever_way_their_tokens_are_taken() {
    let workspace = Workspace::solving(
        "let (mut input, mut out) = (common::Scanner::stdin(), common::Printer::stdout());
        while let Some(number) = input.try_read::<i64>() { out.println(number) }",
    );
    for count in [1, 400, 600, 8_200, 8_600, 16_400] {
        let numbers = (0..count).map(|n: i64| format!("{}\n", -100_000 - n));
        let text: String = numbers.collect();
        workspace.sample(&count.to_string(), &text, &text);
    }
    workspace.expect("check 1", 0, &["6 of 6"]);
}
