//! Takes text that is pasted into the terminal.

use anyhow::{ensure, Context, Result};
use std::io::{stdin, IsTerminal, Read};

/// The terminal drops the rest of a longer line.
const LONGEST_LINE: usize = if cfg!(target_os = "macos") {
    1023
} else {
    4095
};

/// Asks for some text, which Ctrl-D ends.
fn ask(what: &str) -> Result<String> {
    println!("paste {what}, then press Ctrl-D:");
    let is_terminal = stdin().is_terminal();
    let mut bytes = Vec::new();
    let mut chunk = [0; 8192];
    while let count @ 1.. = stdin().read(&mut chunk)? {
        bytes.extend(&chunk[..count]);
        // A terminal hands over whole lines, so half a line means Ctrl-D too.
        if is_terminal && !bytes.ends_with(b"\n") {
            println!();
            break;
        }
    }
    let is_cut = is_terminal
        && bytes
            .split(|&byte| byte == b'\n')
            .any(|line| line.len() >= LONGEST_LINE);
    ensure!(
        !is_cut,
        "the terminal cuts lines at {LONGEST_LINE} bytes. Save {what} as a file"
    );
    String::from_utf8(bytes).with_context(|| format!("cannot read {what}"))
}

/// One Ctrl-D too many does not count as the answer. `None` if nothing comes.
pub fn ask_again_if_blank(what: &str) -> Result<Option<String>> {
    let mut text = ask(what)?;
    if text.is_empty() && stdin().is_terminal() {
        println!("nothing was pasted. If it should be empty, press Ctrl-D again");
        text = ask(what)?;
    }
    Ok(Some(text).filter(|text| !text.is_empty()))
}
