//! What surrounds the terminal: the clipboard, the editor's saves and the browser.

pub mod clipboard;
pub mod companion;
pub mod paste;
pub mod watch;
