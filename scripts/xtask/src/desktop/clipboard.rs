//! Copies through the desktop's own tool, which goes on serving the text after the command has exited.

use crate::compile::Bundled;
use anyhow::{bail, Result};
use std::io::{self, Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

const TOOLS: [&[&str]; 5] = [
    &["clip.exe"],
    &["pbcopy"],
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
];

pub fn copy(submission: &Bundled) -> Result<()> {
    // rustc takes a BOM only as a file's first character, and a paste may not land there.
    let text = submission.text.trim_start_matches('\u{feff}');
    for tool in TOOLS {
        if copy_with(tool, text).unwrap_or(false) {
            eprintln!(
                "copied the submission to the clipboard ({} bytes)",
                text.len()
            );
            return Ok(());
        }
    }
    bail!(
        "there is no clipboard. On Linux, it needs a desktop and wl-copy, xclip or xsel.\nPaste this file instead:\n{}",
        submission.file.path().display()
    )
}

fn copy_with(tool: &[&str], text: &str) -> io::Result<bool> {
    let mut input = tempfile::tempfile()?;
    let mut command = Command::new(tool[0]);
    if tool[0] == "clip.exe" {
        // It would read UTF-8 in the console's code page, and would copy a byte order mark as text.
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        input.write_all(&utf16)?;
    } else {
        input.write_all(text.as_bytes())?;
    }
    if tool[0] == "pbcopy" {
        command.env("LC_ALL", "en_US.UTF-8"); // or Hangul is garbled
    }
    input.rewind()?;
    let status = command
        .args(&tool[1..])
        .process_group(0) // so that it survives the Ctrl-C that ends a watch
        .stdin(input)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()?;
    Ok(status.success())
}
