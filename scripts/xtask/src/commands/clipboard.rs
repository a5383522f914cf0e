//! Copies through the desktop's own tool, which goes on serving the text after the command has exited.

use crate::compile::Program;
use anyhow::{bail, Result};
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

const TOOLS: [&[&str]; 5] = [
    &["clip.exe"],
    &["pbcopy"],
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
];

pub fn copy(submission: &Program) -> Result<()> {
    if !TOOLS
        .iter()
        .any(|tool| copy_with(tool, &submission.text).unwrap_or(false))
    {
        let path = std::env::current_dir()?.join(&submission.text_path);
        bail!(
            "no clipboard (on Linux it takes a desktop and wl-copy, xclip or xsel). Paste this file:\n{}",
            path.display()
        );
    }
    eprintln!(
        "copied the submission to the clipboard ({} bytes)",
        submission.text.len()
    );
    Ok(())
}

fn copy_with(tool: &[&str], text: &str) -> io::Result<bool> {
    // Otherwise clip.exe reads the console's code page, and pbcopy the locale's, and Hangul is garbled.
    let utf16 = || {
        "\u{feff}"
            .encode_utf16()
            .chain(text.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let bytes: Vec<u8> = if tool[0] == "clip.exe" {
        utf16()
    } else {
        text.into()
    };
    let mut input = tempfile::tempfile()?;
    input.write_all(&bytes)?;
    io::Seek::rewind(&mut input)?;
    let mut command = Command::new(tool[0]);
    command
        .args(&tool[1..])
        .envs((tool[0] == "pbcopy").then_some(("LC_ALL", "en_US.UTF-8")));
    // In a group of its own, it survives the Ctrl-C that ends a watch.
    Ok(command
        .process_group(0)
        .stdin(input)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()?
        .success())
}
